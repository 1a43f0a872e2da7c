package dev.segue.formats.text;

/**
 * Searches eight bytes at a time. A result has the top bit set in the first byte that matches;
 * later bytes may be marked falsely.
 */
public final class WordSearch {
  public static final long HIGH_BITS = 0x8080_8080_8080_8080L;
  private static final long ONES = 0x0101_0101_0101_0101L;

  private WordSearch() {}

  /** A word with one character in each byte. */
  public static long repeat(int character) {
    return ONES * character;
  }

  /** Marks the bytes that have a value. */
  public static long equalTo(long word, int character) {
    return lessThan(word ^ repeat(character), 1);
  }

  /** Marks ASCII bytes below a bound. */
  public static long lessThan(long word, int bound) {
    return (word - repeat(bound)) & ~word & HIGH_BITS;
  }

  /**
   * Marks ASCII bytes above a bound. After a byte that UTF-8 never has, it may mark the bound
   * itself.
   */
  public static long greaterThan(long word, int bound) {
    return (word + repeat(Byte.MAX_VALUE - bound)) & ~word & HIGH_BITS;
  }

  /** Marks each byte that is zero, and no other. */
  public static long everyZero(long word) {
    return ~(((word & ~HIGH_BITS) + ~HIGH_BITS) | word) & HIGH_BITS;
  }

  /** The index of the first marked byte. */
  public static int first(long marks) {
    return Long.numberOfTrailingZeros(marks) >>> 3;
  }
}
