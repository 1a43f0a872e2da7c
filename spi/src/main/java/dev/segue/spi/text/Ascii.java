package dev.segue.spi.text;

import dev.segue.spi.bytes.ByteWriter;
import java.nio.charset.StandardCharsets;

/** Helpers for scanning ASCII text in a byte array. */
public final class Ascii {
  private Ascii() {}

  public static boolean isDigit(int character) {
    return character >= '0' && character <= '9';
  }

  /** The first position that holds neither a space nor a control character. */
  public static int trimStart(byte[] bytes, int start, int end) {
    int position = start;
    while (position < end && isBlank(bytes[position])) {
      position++;
    }
    return position;
  }

  public static int trimEnd(byte[] bytes, int start, int end) {
    int position = end;
    while (position > start && isBlank(bytes[position - 1])) {
      position--;
    }
    return position;
  }

  static int skipDigits(byte[] bytes, int start, int end) {
    int position = start;
    while (position < end && isDigit(bytes[position])) {
      position++;
    }
    return position;
  }

  /** The position after a sign, if there is one. */
  static int skipSign(byte[] bytes, int start, int end) {
    return start < end && (bytes[start] == '-' || bytes[start] == '+') ? start + 1 : start;
  }

  /** The value of at most nine digits. */
  static int digits(byte[] bytes, int start, int end) {
    int value = 0;
    for (int i = start; i < end; i++) {
      value = value * 10 + bytes[i] - '0';
    }
    return value;
  }

  /** Whether the text is a word, given in lower case, in any letter case. */
  static boolean spells(byte[] bytes, int start, int end, String word) {
    if (end - start != word.length()) {
      return false;
    }
    for (int i = 0; i < word.length(); i++) {
      if ((bytes[start + i] | 0x20) != word.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  /** Writes exactly this many digits, with leading zeros. */
  static void writeDigits(long value, int count, ByteWriter out) {
    byte[] target = out.reserve(count);
    int start = out.size();
    long rest = value;
    for (int i = start + count - 1; i >= start; i--) {
      target[i] = (byte) ('0' + rest % 10);
      rest /= 10;
    }
    out.resize(start + count);
  }

  static String string(byte[] bytes, int start, int end) {
    return new String(bytes, start, end - start, StandardCharsets.ISO_8859_1);
  }

  private static boolean isBlank(byte character) {
    return (character >= 0 && character <= ' ') || character == 0x7f;
  }
}
