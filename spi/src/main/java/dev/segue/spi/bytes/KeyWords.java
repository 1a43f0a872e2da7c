package dev.segue.spi.bytes;

/** Turns the start of a byte string into a number, which decides most comparisons. */
public final class KeyWords {
  private KeyWords() {}

  /**
   * Up to eight bytes as an unsigned number that sorts as they do. Zeros stand for those beyond a
   * length.
   */
  public static long head(byte[] bytes, int start, int length) {
    if (length >= Long.BYTES) {
      return Long.reverseBytes(LittleEndian.readLong(bytes, start));
    }
    long word = 0;
    for (int index = 0; index < length; index++) {
      word |= (bytes[start + index] & 0xffL) << (Long.SIZE - Byte.SIZE * (index + 1));
    }
    return word;
  }
}
