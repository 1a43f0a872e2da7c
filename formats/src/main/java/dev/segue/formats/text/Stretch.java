package dev.segue.formats.text;

import dev.segue.formats.Cursor;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.vector.Batch;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * Text that was read ahead of a window, and what another thread has made of it.
 *
 * @param offset its place in the whole text
 * @param lastStart a record that starts beyond this offset belongs to a later batch
 * @param isWholeLines whether it starts with a line break, and another follows it. That one is in
 *     the array too
 * @param pieces its first good records, if it starts between two
 */
record Stretch(
    long offset,
    byte[] bytes,
    int length,
    long lastStart,
    boolean isWholeLines,
    CompletableFuture<List<Piece>> pieces) {
  /**
   * A batch of good records, from the first one's start to the last one's end. Its cursors count
   * records and lines from the stretch's start.
   *
   * @param checksums an int for each record
   * @param unknownFields all that its parser has met outside the schema, in lower case
   */
  record Piece(
      Cursor from, Cursor to, Batch rows, ByteWriter checksums, Set<String> unknownFields) {
    long records() {
      return to.records() - from.records();
    }
  }

  long end() {
    return offset + length;
  }
}
