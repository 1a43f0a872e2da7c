package dev.segue.formats.text;

import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.LittleEndian;

/** Checks and writes UTF-8. */
public final class Utf8 {
  private Utf8() {}

  /** Whether a stretch holds only whole and valid characters. */
  public static boolean isValid(byte[] bytes, int start, int end) {
    int position = start;
    while (position < end) {
      if (end - position >= Long.BYTES
          && (LittleEndian.readLong(bytes, position) & WordSearch.HIGH_BITS) == 0) {
        position += Long.BYTES;
        continue;
      }
      int length = sequenceLength(bytes, position, end);
      if (length == 0) {
        return false;
      }
      position += length;
    }
    return true;
  }

  /**
   * The length of the character at a position, or 0 if it is cut short, overlong, a surrogate or
   * out of range.
   */
  private static int sequenceLength(byte[] bytes, int position, int end) {
    int lead = bytes[position] & 0xff;
    if (lead < 0x80) {
      return 1;
    }
    int length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    if (lead < 0xc2 || lead > 0xf4 || end - position < length) {
      return 0;
    }
    int second = bytes[position + 1] & 0xff;
    if ((lead == 0xe0 && second < 0xa0)
        || (lead == 0xed && second > 0x9f)
        || (lead == 0xf0 && second < 0x90)
        || (lead == 0xf4 && second > 0x8f)) {
      return 0;
    }
    for (int i = 1; i < length; i++) {
      if ((bytes[position + i] & 0xc0) != 0x80) {
        return 0;
      }
    }
    return length;
  }

  /** Writes a code point. A surrogate gives bytes that {@link #isValid} refuses. */
  public static void write(int codePoint, ByteWriter out) {
    if (codePoint < 0x80) {
      out.writeByte(codePoint);
      return;
    }
    int continuations = codePoint < 0x800 ? 1 : codePoint < 0x10000 ? 2 : 3;
    out.writeByte((0xff80 >> continuations) | (codePoint >> (6 * continuations)));
    for (int i = continuations - 1; i >= 0; i--) {
      out.writeByte(0x80 | ((codePoint >> (6 * i)) & 0x3f));
    }
  }

  /** Whether the three bytes of a byte-order mark stand at a position. */
  public static boolean hasByteOrderMark(byte[] bytes, int position, int end) {
    return end - position >= 3
        && bytes[position] == (byte) 0xef
        && bytes[position + 1] == (byte) 0xbb
        && bytes[position + 2] == (byte) 0xbf;
  }
}
