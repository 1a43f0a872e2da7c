package dev.segue.api;

import dev.segue.job.run.Progress;
import java.util.Map;

/** What the sink took from one batch. */
public final class SinkProgress {
  private final Progress.SinkProgress sink;

  SinkProgress(Progress.SinkProgress sink) {
    this.sink = sink;
  }

  /** Which sink it is. */
  public String description() {
    return sink.description();
  }

  /** The rows that were written. */
  public long numOutputRows() {
    return sink.numOutputRows();
  }

  /** What else it counted, by name: for CSV, {@code numEscapedFormulas}. */
  public Map<String, Long> metrics() {
    return Map.copyOf(sink.metrics());
  }

  @Override
  public String toString() {
    return Reports.json(sink);
  }
}
