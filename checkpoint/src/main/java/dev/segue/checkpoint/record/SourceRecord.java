package dev.segue.checkpoint.record;

import dev.segue.spi.option.Node;
import dev.segue.spi.source.HistoryEnd;
import dev.segue.spi.source.SourceColumns;
import org.jspecify.annotations.Nullable;

/**
 * What the checkpoint keeps of one source.
 *
 * @param fingerprint of its options when its columns were found
 * @param started whether a batch has read from it
 * @param historyEnd what the search found, until the source has read past it
 */
public record SourceRecord(
    String kind,
    SourceColumns columns,
    String fingerprint,
    boolean started,
    @Nullable Node position,
    @Nullable HistoryEnd historyEnd) {
  public SourceRecord at(Node moved, boolean hasStarted) {
    return new SourceRecord(kind, columns, fingerprint, hasStarted, moved, historyEnd);
  }

  public SourceRecord with(@Nullable HistoryEnd found) {
    return new SourceRecord(kind, columns, fingerprint, started, position, found);
  }
}
