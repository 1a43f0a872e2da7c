package dev.segue.formats.text;

import dev.segue.spi.bytes.LittleEndian;

/**
 * Searches eight bytes at a time. A result has the top bit set in the first byte that matches;
 * later bytes may be marked falsely.
 */
public final class WordSearch {
  public static final long HIGH_BITS = 0x8080_8080_8080_8080L;
  private static final long ONES = 0x0101_0101_0101_0101L;

  private WordSearch() {}

  /** Marks the bytes that have a value. */
  public static long equalTo(long word, int character) {
    return lessThan(word ^ (ONES * character), 1);
  }

  /** Marks ASCII bytes below a bound. */
  public static long lessThan(long word, int bound) {
    return (word - ONES * bound) & ~word & HIGH_BITS;
  }

  /** A mask of a word's first so many bytes: from none, up to all. */
  public static long lowBytes(int count) {
    // Shift twice, since Java treats a shift by 64 as a shift by 0.
    int half = Byte.SIZE / 2 * Math.max(0, Math.min(count, Long.BYTES));
    return ~(-1L << half << half);
  }

  /** The first eight bytes of a stretch, padded with zeros. */
  public static long head(byte[] bytes, int start, int end) {
    if (start <= bytes.length - Long.BYTES) {
      return LittleEndian.readLong(bytes, start) & lowBytes(end - start);
    }
    long word = 0;
    for (int index = end - 1; index >= start; index--) {
      word = (word << Byte.SIZE) | (bytes[index] & 0xff);
    }
    return word;
  }

  /** The index of the first marked byte. */
  public static int first(long marks) {
    return Long.numberOfTrailingZeros(marks) >>> 3;
  }
}
