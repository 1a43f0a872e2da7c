package dev.segue.formats.json;

import dev.segue.formats.text.Utf8;
import dev.segue.formats.text.WordSearch;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.LittleEndian;

/** The escapes of JSON strings. */
final class JsonStrings {
  private static final String ESCAPES = "\"\\bfnrt/";
  private static final String ESCAPED = "\"\\\b\f\n\r\t/";
  private static final int UNICODE_ESCAPE_LENGTH = 6;
  private static final int REPLACEMENT_CHARACTER = 0xfffd;

  private static final long QUOTE_TO_SPACE = 0x0202_0202_0202_0202L;

  /** For each byte after a backslash, what the two stand for, or zero. */
  private static final byte[] UNESCAPED = new byte[256];

  static {
    for (int known = 0; known < ESCAPES.length(); known++) {
      UNESCAPED[ESCAPES.charAt(known)] = (byte) ESCAPED.charAt(known);
    }
  }

  private JsonStrings() {}

  static boolean needsEscape(byte character) {
    return character == '"' || character == '\\' || (character >= 0 && character < ' ');
  }

  /** Marks the first byte of a word that {@link #needsEscape}. */
  static long needingEscape(long word) {
    // Flipping one bit moves the quote next to the control characters, and keeps those together.
    return WordSearch.lessThan(word ^ QUOTE_TO_SPACE, ' ' + 1) | WordSearch.equalTo(word, '\\');
  }

  /** The length of the escape whose backslash is at a position, or 0 if it is not valid. */
  static int escapeLength(byte[] bytes, int position, int end) {
    if (end - position >= 2 && unescaped(bytes[position + 1]) != 0) {
      return 2;
    }
    return codeUnit(bytes, position, end) < 0 ? 0 : UNICODE_ESCAPE_LENGTH;
  }

  /** What a backslash and a byte stand for, or zero if they are no whole escape. */
  static byte unescaped(byte second) {
    return UNESCAPED[second & 0xff];
  }

  /** What the Unicode escape at a position stands for, or a negative number if there is none. */
  static int codeUnit(byte[] bytes, int position, int end) {
    if (end - position < UNICODE_ESCAPE_LENGTH
        || bytes[position] != '\\'
        || bytes[position + 1] != 'u') {
      return -1;
    }
    int unit = 0;
    for (int i = 2; i < UNICODE_ESCAPE_LENGTH && unit >= 0; i++) {
      unit = (unit << 4) | Character.digit(bytes[position + i] & 0xff, 16);
    }
    return unit;
  }

  /**
   * Writes what a valid escape stands for, and returns where it ends. Half a surrogate pair becomes
   * the replacement character.
   */
  static int unescape(byte[] bytes, int position, int end, ByteWriter out) {
    if (bytes[position + 1] != 'u') {
      out.writeByte(unescaped(bytes[position + 1]));
      return position + 2;
    }
    char unit = (char) codeUnit(bytes, position, end);
    int next = position + UNICODE_ESCAPE_LENGTH;
    if (Character.isHighSurrogate(unit)) {
      char low = (char) codeUnit(bytes, next, end);
      if (Character.isLowSurrogate(low)) {
        Utf8.write(Character.toCodePoint(unit, low), out);
        return next + UNICODE_ESCAPE_LENGTH;
      }
    }
    Utf8.write(Character.isSurrogate(unit) ? REPLACEMENT_CHARACTER : unit, out);
    return next;
  }

  /** Writes UTF-8 as a string in quotes. */
  static void quote(byte[] bytes, int start, int length, ByteWriter out) {
    out.writeByte('"');
    int end = start + length;
    int plain = start;
    int position = start;
    while (position < end) {
      if (end - position >= Long.BYTES
          && needingEscape(LittleEndian.readLong(bytes, position)) == 0) {
        position += Long.BYTES;
      } else if (needsEscape(bytes[position])) {
        out.write(bytes, plain, position - plain);
        escape(bytes[position], out);
        plain = ++position;
      } else {
        position++;
      }
    }
    out.write(bytes, plain, end - plain);
    out.writeByte('"');
  }

  private static void escape(byte character, ByteWriter out) {
    out.writeByte('\\');
    int known = ESCAPED.indexOf(character);
    if (known >= 0) {
      out.writeByte(ESCAPES.charAt(known));
      return;
    }
    out.writeByte('u');
    for (int shift = 12; shift >= 0; shift -= 4) {
      out.writeByte("0123456789ABCDEF".charAt((character >> shift) & 0xf));
    }
  }
}
