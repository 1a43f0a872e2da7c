package dev.segue.execution.preview;

import dev.segue.job.run.JobPreview;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.sink.OutputMode;
import dev.segue.spi.sink.Sink;
import dev.segue.spi.source.Replayable;
import dev.segue.spi.source.Source;
import dev.segue.spi.step.StreamType;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Makes a run a preview: it cuts each source short, and replaces each sink. */
public final class Sample {
  /** About how many rows each source gives. */
  public static final long SOURCE_ROWS = 100_000;

  private final int shownRows;
  private final List<PreviewSink> sinks = new ArrayList<>();
  private final Set<String> cutShort = new LinkedHashSet<>();

  /** A sample that keeps so many rows of each output. */
  public Sample(int shownRows) {
    this.shownRows = shownRows;
  }

  /** The start of a source, which messages call by a label. */
  public Source startOf(Source source, String label) {
    Runnable onCut = () -> cutShort.add(label);
    return source instanceof Replayable history
        ? new SampledSource.OfHistory(source, history, onCut)
        : new SampledSource(source, onCut);
  }

  /** What takes an output's rows in place of its sink. */
  public Sink inPlaceOf(Sink sink, String output, StreamType rows, OutputMode mode) {
    PreviewSink stand = new PreviewSink(sink.description(), output, rows, mode, shownRows);
    Resources.discard(sink);
    sinks.add(stand);
    return stand;
  }

  public List<JobPreview.Output> outputs() {
    return sinks.stream().map(PreviewSink::result).toList();
  }

  /** The sources that have more than was read. */
  public List<String> cutShort() {
    return List.copyOf(cutShort);
  }
}
