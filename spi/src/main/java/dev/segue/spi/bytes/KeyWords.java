package dev.segue.spi.bytes;

/** Compares byte strings a word at a time. Keys are short, so that is quicker than the library. */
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
    if (length > 0 && start <= bytes.length - Long.BYTES) {
      return Long.reverseBytes(LittleEndian.readLong(bytes, start))
          & ~(-1L >>> (Byte.SIZE * length));
    }
    long word = 0;
    for (int index = 0; index < length; index++) {
      word |= (bytes[start + index] & 0xffL) << (Long.SIZE - Byte.SIZE * (index + 1));
    }
    return word;
  }

  /** Whether two strings of one length are equal. */
  public static boolean equal(byte[] bytes, int start, byte[] other, int otherStart, int length) {
    if (length < Long.BYTES) {
      return head(bytes, start, length) == head(other, otherStart, length);
    }
    int last = length - Long.BYTES;
    for (int offset = 0; offset < last; offset += Long.BYTES) {
      if (LittleEndian.readLong(bytes, start + offset)
          != LittleEndian.readLong(other, otherStart + offset)) {
        return false;
      }
    }
    return LittleEndian.readLong(bytes, start + last)
        == LittleEndian.readLong(other, otherStart + last);
  }

  /** Compares two strings by their unsigned bytes. */
  public static int compare(
      byte[] bytes, int start, int length, byte[] other, int otherStart, int otherLength) {
    for (int offset = 0; offset < Math.min(length, otherLength); offset += Long.BYTES) {
      int order =
          Long.compareUnsigned(
              head(bytes, start + offset, length - offset),
              head(other, otherStart + offset, otherLength - offset));
      if (order != 0) {
        return order;
      }
    }
    return length - otherLength;
  }
}
