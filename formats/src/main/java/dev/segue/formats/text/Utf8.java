package dev.segue.formats.text;

import dev.segue.spi.bytes.ByteWriter;

/** Checks and writes UTF-8. */
public final class Utf8 {
  // The states of an automaton that checks text without a branch. Zero is the state after an error.
  private static final int BETWEEN = 6;
  private static final int ONE_LEFT = 12;
  private static final int TWO_LEFT = 18;
  private static final int THREE_LEFT = 24;
  private static final int AFTER_E0 = 30;
  private static final int AFTER_ED = 36;
  private static final int AFTER_F0 = 42;
  private static final int AFTER_F4 = 48;
  private static final int STATE_MASK = 63;

  /**
   * For each byte, six bits a state. A state is the shift that brings its successor to the low
   * bits.
   */
  private static final long[] NEXT_STATES = new long[256];

  static {
    allow(BETWEEN, 0, 0x7f, BETWEEN);
    allow(BETWEEN, 0xc2, 0xdf, ONE_LEFT);
    allow(BETWEEN, 0xe1, 0xec, TWO_LEFT);
    allow(BETWEEN, 0xee, 0xef, TWO_LEFT);
    allow(BETWEEN, 0xf1, 0xf3, THREE_LEFT);
    allow(ONE_LEFT, 0x80, 0xbf, BETWEEN);
    allow(TWO_LEFT, 0x80, 0xbf, ONE_LEFT);
    allow(THREE_LEFT, 0x80, 0xbf, TWO_LEFT);
    // These four rule out overlong forms, surrogates, and what lies beyond Unicode.
    allow(BETWEEN, 0xe0, 0xe0, AFTER_E0);
    allow(AFTER_E0, 0xa0, 0xbf, ONE_LEFT);
    allow(BETWEEN, 0xed, 0xed, AFTER_ED);
    allow(AFTER_ED, 0x80, 0x9f, ONE_LEFT);
    allow(BETWEEN, 0xf0, 0xf0, AFTER_F0);
    allow(AFTER_F0, 0x90, 0xbf, TWO_LEFT);
    allow(BETWEEN, 0xf4, 0xf4, AFTER_F4);
    allow(AFTER_F4, 0x80, 0x8f, TWO_LEFT);
  }

  private Utf8() {}

  /** Whether a stretch holds only whole and valid characters. */
  public static boolean isValid(byte[] bytes, int start, int end) {
    long state = BETWEEN;
    // In short text, a mispredicted skip of ASCII costs more than the check.
    boolean isShort = end - start <= 4 * Long.BYTES;
    for (int position = start; position < end; position += Long.BYTES) {
      long word = WordSearch.head(bytes, position, end);
      if (isShort || ((word & WordSearch.HIGH_BITS) | ((state & STATE_MASK) ^ BETWEEN)) != 0) {
        for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
          state = NEXT_STATES[(int) (word >>> shift) & 0xff] >>> state;
        }
      }
    }
    return (state & STATE_MASK) == BETWEEN;
  }

  private static void allow(int state, int leastByte, int greatestByte, int next) {
    for (int value = leastByte; value <= greatestByte; value++) {
      NEXT_STATES[value] |= (long) next << state;
    }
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
