package dev.segue.expressions.kernel;

import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.vector.BytesVector;
import java.util.Arrays;

/** Searches and measures UTF-8 text in place. A range includes its start and excludes its end. */
public final class Utf8Ranges {
  private Utf8Ranges() {}

  public static int end(BytesVector text, int row) {
    return text.start(row) + text.length(row);
  }

  public static void write(BytesVector text, int row, ByteWriter out) {
    out.write(text.data(), text.start(row), text.length(row));
  }

  public static boolean isAscii(byte[] data, int start, int end) {
    int bits = 0;
    for (int i = start; i < end; i++) {
      bits |= data[i];
    }
    return bits >= 0;
  }

  public static int countCodePoints(byte[] data, int start, int end) {
    int count = 0;
    for (int i = start; i < end; i++) {
      count += isContinuation(data[i]) ? 0 : 1;
    }
    return count;
  }

  /** The position some code points further on, or the end. */
  public static int skip(byte[] data, int start, int end, long codePoints) {
    int position = start;
    for (long i = 0; i < codePoints && position < end; i++) {
      do {
        position++;
      } while (position < end && isContinuation(data[position]));
    }
    return position;
  }

  /** Where the code point before a position begins. */
  public static int previous(byte[] data, int start, int position) {
    int before = position - 1;
    while (before > start && isContinuation(data[before])) {
      before--;
    }
    return before;
  }

  /** Whether a value stands at a position, where there must be room for it. */
  public static boolean matchesAt(byte[] data, int position, BytesVector wanted, int row) {
    return Arrays.equals(
        data,
        position,
        position + wanted.length(row),
        wanted.data(),
        wanted.start(row),
        end(wanted, row));
  }

  /** The first position of a value in a range, or -1. */
  public static int indexOf(byte[] data, int start, int end, BytesVector wanted, int row) {
    return indexOf(data, start, end, wanted.data(), wanted.start(row), end(wanted, row));
  }

  public static int indexOf(
      byte[] data, int start, int end, byte[] wanted, int wantedStart, int wantedEnd) {
    int length = wantedEnd - wantedStart;
    if (length == 0) {
      return start;
    }
    byte first = wanted[wantedStart];
    for (int i = start; i <= end - length; i++) {
      if (data[i] == first && Arrays.equals(data, i, i + length, wanted, wantedStart, wantedEnd)) {
        return i;
      }
    }
    return -1;
  }

  private static boolean isContinuation(byte value) {
    return (value & 0xc0) == 0x80;
  }
}
