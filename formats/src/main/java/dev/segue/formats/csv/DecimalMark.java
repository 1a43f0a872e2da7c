package dev.segue.formats.csv;

import dev.segue.spi.bytes.ByteWriter;

/**
 * The two ways to write a number. Under each the other's mark, a space or an apostrophe may stand
 * between thousands.
 */
enum DecimalMark {
  POINT('.', ','),
  COMMA(',', '.');

  private static final int MINUS_SIGN = 0xe28892;
  private static final int NARROW_NO_BREAK_SPACE = 0xe280af;
  private static final int THIN_SPACE = 0xe28089;
  private static final int CURLY_APOSTROPHE = 0xe28099;

  private final char mark;
  private final char thousands;

  DecimalMark(char mark, char thousands) {
    this.mark = mark;
    this.thousands = thousands;
  }

  boolean occursIn(byte[] bytes, int start, int end) {
    for (int i = start; i < end; i++) {
      if (bytes[i] == mark) {
        return true;
      }
    }
    return false;
  }

  /**
   * Replaces a buffer's content with a number's plain spelling, or returns false if the text is no
   * number under this mark.
   */
  boolean respell(byte[] bytes, int start, int end, ByteWriter out) {
    out.resize(0);
    int first = start;
    if (threeBytes(bytes, start, end) == MINUS_SIGN || bytes[start] == '-') {
      first += bytes[start] == '-' ? 1 : 3;
      out.writeByte('-');
    } else if (bytes[start] == '+') {
      first++;
    }
    int position = copyWholePart(bytes, first, end, out);
    boolean anyDigit = position > first;
    if (position < end && bytes[position] == mark) {
      out.writeByte('.');
      int fraction = position + 1;
      position = copyDigits(bytes, fraction, end, out);
      anyDigit |= position > fraction;
    }
    return anyDigit && (position == end || copyExponent(bytes, position, end, out));
  }

  /** Stops before a thousands mark that is out of place. */
  private int copyWholePart(byte[] bytes, int first, int end, ByteWriter out) {
    int position = copyDigits(bytes, first, end, out);
    if (position == first || position - first > 3 || bytes[first] == '0') {
      return position;
    }
    int firstMark = position;
    while (position < end) {
      int group = position + thousandsMarkLength(bytes, position, end);
      if (group == position || bytes[position] != bytes[firstMark]) {
        break;
      }
      int next = copyDigits(bytes, group, end, out);
      if (next - group != 3) {
        break;
      }
      position = next;
    }
    return position;
  }

  private int thousandsMarkLength(byte[] bytes, int position, int end) {
    if (bytes[position] == thousands || bytes[position] == ' ' || bytes[position] == '\'') {
      return 1;
    }
    if (end - position >= 2
        && bytes[position] == (byte) 0xc2
        && bytes[position + 1] == (byte) 0xa0) {
      return 2;
    }
    int wide = threeBytes(bytes, position, end);
    return wide == NARROW_NO_BREAK_SPACE || wide == THIN_SPACE || wide == CURLY_APOSTROPHE ? 3 : 0;
  }

  private static boolean copyExponent(byte[] bytes, int position, int end, ByteWriter out) {
    if ((bytes[position] | 0x20) != 'e' || position + 1 == end) {
      return false;
    }
    int digits =
        bytes[position + 1] == '-' || bytes[position + 1] == '+' ? position + 2 : position + 1;
    out.write(bytes, position, digits - position);
    return digits < end && copyDigits(bytes, digits, end, out) == end;
  }

  private static int copyDigits(byte[] bytes, int start, int end, ByteWriter out) {
    int position = start;
    while (position < end && bytes[position] >= '0' && bytes[position] <= '9') {
      position++;
    }
    out.write(bytes, start, position - start);
    return position;
  }

  private static int threeBytes(byte[] bytes, int position, int end) {
    return end - position < 3
        ? 0
        : ((bytes[position] & 0xff) << 16)
            | ((bytes[position + 1] & 0xff) << 8)
            | (bytes[position + 2] & 0xff);
  }
}
