package dev.segue.formats.parquet.read;

import static java.util.Objects.requireNonNull;

import dev.segue.formats.parquet.FileChecks;
import dev.segue.spi.bytes.LittleEndian;
import org.jspecify.annotations.Nullable;

/**
 * A checked cursor over part of a page. Its array has {@link #SLACK} bytes past the end.
 *
 * <p>Of a {@link LargePage} it holds only a window. Passing beyond that takes a new array, so ask
 * for the array after the position. An old array never changes.
 */
final class PageBytes {
  /** Lets decoders load whole words at the end of their data. */
  static final int SLACK = 16;

  private static final int WINDOW_BYTES = 1 << 18;
  private static final int NO_MARK = Integer.MAX_VALUE;

  private final @Nullable LargePage page;
  private byte[] array;
  private int position;
  private int end;
  private int mark = NO_MARK;

  /** The bytes after the window. */
  private int unread;

  PageBytes(byte[] array, int start, int end) {
    this.array = array;
    this.position = start;
    this.end = end;
    page = null;
  }

  PageBytes(LargePage page) {
    this.page = page;
    array = new byte[SLACK];
    unread = page.size();
  }

  byte[] array() {
    return array;
  }

  int remaining() {
    return end - position + unread;
  }

  /** Passes over bytes, and returns the position of the first. */
  int take(long count) {
    int start = peek(count);
    position += (int) count;
    return start;
  }

  /** Makes sure that the array holds the next bytes, and returns the position of the first. */
  int peek(long count) {
    if (count < 0 || count > end - position) {
      slide(count);
    }
    return position;
  }

  /** How many of the next bytes the array holds. */
  int held() {
    return end - position;
  }

  /** Passes over bytes, and returns a cursor over them. */
  PageBytes slice(long count) {
    int start = take(count);
    return new PageBytes(array, start, position);
  }

  /** Returns a cursor over the bytes that some reading passes over. */
  PageBytes sliceOf(Runnable reading) {
    mark = position;
    reading.run();
    PageBytes passed = new PageBytes(array, mark, position);
    mark = NO_MARK;
    return passed;
  }

  int readByte() {
    int at = take(1);
    return array[at] & 0xff;
  }

  int readInt() {
    int at = take(Integer.BYTES);
    return LittleEndian.readInt(array, at);
  }

  long readVarLong() {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      int next = readByte();
      value |= (next & 0x7fL) << shift;
      if (next < 0x80) {
        return value;
      }
    }
    throw FileChecks.damaged("a number in a page is too long");
  }

  long readZigZag() {
    long value = readVarLong();
    return (value >>> 1) ^ -(value & 1);
  }

  private void slide(long count) {
    FileChecks.require(count >= 0 && count <= remaining(), "a page ends before its values do");
    int from = Math.min(mark, position);
    int kept = end - from;
    int added = (int) Math.min(unread, Math.max(count - held(), Math.max(kept, WINDOW_BYTES)));
    byte[] window = new byte[FileChecks.affordable((long) kept + added, "a page") + SLACK];
    System.arraycopy(array, from, window, 0, kept);
    requireNonNull(page).fill(window, kept, added);
    array = window;
    position -= from;
    mark = mark == NO_MARK ? NO_MARK : 0;
    end = kept + added;
    unread -= added;
  }
}
