package dev.segue.execution.preview;

import dev.segue.job.run.JobPreview;
import dev.segue.spi.sink.OutputMode;
import dev.segue.spi.sink.Sink;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.vector.Batch;
import java.util.ArrayList;
import java.util.List;

/** Keeps an output's first rows, and counts the others. */
final class PreviewSink implements Sink {
  private final String description;
  private final String output;
  private final StreamType type;
  private final OutputMode mode;
  private final int mostRows;
  private final List<Batch> kept = new ArrayList<>();
  private long count;

  PreviewSink(String description, String output, StreamType type, OutputMode mode, int mostRows) {
    this.description = description;
    this.output = output;
    this.type = type;
    this.mode = mode;
    this.mostRows = mostRows;
  }

  @Override
  public String description() {
    return description;
  }

  @Override
  public boolean isEphemeral() {
    return true;
  }

  @Override
  public Recovery recovery() {
    return Recovery.NONE;
  }

  @Override
  public void commit(Commit commit) {
    if (mode == OutputMode.COMPLETE && type.changes() == null) {
      kept.clear();
      count = 0;
    }
    for (Batch rows : commit.rows()) {
      long room = mostRows - count;
      if (room > 0) {
        kept.add(
            rows.withColumns(rows.columns().subList(0, type.schema().size()))
                .where(row -> row < room));
      }
      count += rows.size();
    }
  }

  JobPreview.Output result() {
    return new JobPreview.Output(
        output, type.schema(), type.changes() != null, List.copyOf(kept), count);
  }
}
