package dev.segue.formats.json;

import dev.segue.formats.text.WordSearch;
import dev.segue.spi.bytes.LittleEndian;

/**
 * The bytes from the end of one value to the start of the next, such as {@code , "amount": }. One
 * comparison of them passes the comma, the name and the colon.
 */
final class KeyGap {
  /** The longest gap, and how much of the array a comparison reads. */
  static final int LONGEST = 3 * Long.BYTES;

  final JsonKey key;

  private final int length;
  private final long firstWord;
  private final long firstMask;
  private final long secondWord;
  private final long secondMask;
  private final long thirdWord;
  private final long thirdMask;

  KeyGap(JsonKey key, byte[] bytes, int start, int length) {
    this.key = key;
    this.length = length;
    firstMask = WordSearch.lowBytes(length);
    secondMask = WordSearch.lowBytes(length - Long.BYTES);
    thirdMask = WordSearch.lowBytes(length - 2 * Long.BYTES);
    firstWord = LittleEndian.readLong(bytes, start);
    secondWord = LittleEndian.readLong(bytes, start + Long.BYTES);
    thirdWord = LittleEndian.readLong(bytes, start + 2 * Long.BYTES);
  }

  /** Whether an array has room at a position for a comparison. */
  static boolean fits(byte[] bytes, int position) {
    return position <= bytes.length - LONGEST;
  }

  /** Passes it, if the input has it next. */
  boolean pass(JsonScanner in) {
    byte[] bytes = in.bytes;
    int position = in.position;
    if (length > in.end - position || !fits(bytes, position)) {
      return false;
    }
    long difference =
        ((LittleEndian.readLong(bytes, position) ^ firstWord) & firstMask)
            | ((LittleEndian.readLong(bytes, position + Long.BYTES) ^ secondWord) & secondMask);
    if (thirdMask != 0) {
      difference |=
          (LittleEndian.readLong(bytes, position + 2 * Long.BYTES) ^ thirdWord) & thirdMask;
    }
    if (difference != 0) {
      return false;
    }
    in.position = position + length;
    return true;
  }
}
