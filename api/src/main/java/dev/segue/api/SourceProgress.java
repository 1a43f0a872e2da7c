package dev.segue.api;

import dev.segue.job.run.Progress;
import dev.segue.spi.option.NodeJson;
import org.jspecify.annotations.Nullable;

/** What a source gave to one batch. */
public final class SourceProgress {
  private final Progress.SourceProgress source;

  SourceProgress(Progress.SourceProgress source) {
    this.source = source;
  }

  /** Which source it is. */
  public String description() {
    return source.description();
  }

  /** Where the batch started, as JSON; null if that is not known. */
  public @Nullable String startOffset() {
    return source.startOffset() == null ? null : NodeJson.compact(source.startOffset());
  }

  /** Where the batch ended, as JSON; null if that is not known. */
  public @Nullable String endOffset() {
    return source.endOffset() == null ? null : NodeJson.compact(source.endOffset());
  }

  /** The rows that were read. */
  public long numInputRows() {
    return source.numInputRows();
  }

  /** The rate at which rows arrived. */
  public double inputRowsPerSecond() {
    return source.inputRowsPerSecond();
  }

  /** The rate at which rows were worked off. */
  public double processedRowsPerSecond() {
    return source.processedRowsPerSecond();
  }

  @Override
  public String toString() {
    return Reports.json(source);
  }
}
