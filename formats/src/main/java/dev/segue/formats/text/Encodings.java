package dev.segue.formats.text;

import dev.segue.spi.bytes.LittleEndian;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Tells a file's encoding from its first bytes. */
final class Encodings {
  private static final int FOREIGN_RUN = 4;

  private Encodings() {}

  /** UTF-16 or UTF-32, by a byte-order mark or by the zeros beside ASCII characters; else null. */
  static @Nullable Charset wide(byte[] head, int length) {
    if (length < 2) {
      return null;
    }
    int first = length < 4 ? -1 : LittleEndian.readInt(head, 0);
    if (first == 0xfeff || (first > 0 && first < 0x80)) {
      return Charset.forName("UTF-32LE");
    }
    if (first == 0xfffe0000 || (first > 0 && (first & 0xffffff) == 0)) {
      return Charset.forName("UTF-32BE");
    }
    if (head[0] == (byte) 0xff && head[1] == (byte) 0xfe) {
      return StandardCharsets.UTF_16LE;
    }
    if (head[0] == (byte) 0xfe && head[1] == (byte) 0xff) {
      return StandardCharsets.UTF_16BE;
    }
    int pairs = Math.min(length / 2, 256);
    int littleEndian = 0;
    int bigEndian = 0;
    for (int i = 0; i < 2 * pairs; i += 2) {
      littleEndian += head[i] > 0 && head[i + 1] == 0 ? 1 : 0;
      bigEndian += head[i] == 0 && head[i + 1] > 0 ? 1 : 0;
    }
    if (4 * Math.abs(littleEndian - bigEndian) <= pairs) {
      return null;
    }
    return littleEndian > bigEndian ? StandardCharsets.UTF_16LE : StandardCharsets.UTF_16BE;
  }

  /** Whether the characters beyond ASCII are mostly valid UTF-8. */
  static boolean showsUtf8(byte[] head, int length) {
    int balance = 0;
    boolean anyValid = false;
    int position = 0;
    while (position < length) {
      int sequence = Utf8.sequenceLength(head, position, length);
      balance += sequence == 0 ? -1 : sequence - 1;
      anyValid |= sequence > 1;
      position += Math.max(1, sequence);
    }
    return anyValid && balance >= 0;
  }

  /**
   * Whether whole words lie beyond ASCII, as in Cyrillic, Greek or Chinese code pages. Western
   * accents stand among ASCII letters.
   */
  static boolean showsOtherScript(byte[] head, int length) {
    int high = 0;
    int inWords = 0;
    int words = 0;
    int position = 0;
    while (position < length) {
      int start = position;
      while (position < length && head[position] < 0) {
        position++;
      }
      high += position - start;
      if (position - start >= FOREIGN_RUN && (start == 0 || !Character.isLetter(head[start - 1]))) {
        inWords += position - start;
        words++;
      }
      position++;
    }
    return words >= 2 && 4 * inWords >= 3 * high;
  }
}
