package dev.segue.formats.parquet;

import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.LittleEndian;

/** Numbers of a fixed bit width, packed from the least significant bit on. */
public final class BitPacking {
  /** A word loaded at any bit of a byte holds this many whole bits. */
  private static final int WIDEST_IN_ONE_LOAD = 57;

  private BitPacking() {}

  /** The bits that an unsigned number needs. */
  public static int width(long most) {
    return Long.SIZE - Long.numberOfLeadingZeros(most);
  }

  /** The number at a bit position. The array needs slack after it. */
  public static long unpack(byte[] bytes, long bit, int width) {
    int position = (int) (bit >>> 3);
    int shift = (int) bit & 7;
    long word = LittleEndian.readLong(bytes, position) >>> shift;
    if (width <= WIDEST_IN_ONE_LOAD) {
      return word & ((1L << width) - 1);
    }
    word |= (bytes[position + Long.BYTES] & 0xffL) << 1 << (Long.SIZE - 1 - shift);
    return word & (-1L >>> (Long.SIZE - width));
  }

  /** Writes numbers that fit the width, and fills the last byte with zeros. */
  public static void pack(long[] values, int from, int to, int width, ByteWriter out) {
    int length = (int) (((long) (to - from) * width + 7) >>> 3);
    byte[] target = out.reserve(length + Long.BYTES);
    int position = out.size();
    long word = 0;
    int used = 0;
    for (int i = from; i < to; i++) {
      long value = values[i];
      word |= value << used;
      used += width;
      if (used >= Long.SIZE) {
        LittleEndian.writeLong(target, position, word);
        position += Long.BYTES;
        used -= Long.SIZE;
        word = value >>> 1 >>> (width - used - 1);
      }
    }
    LittleEndian.writeLong(target, position, word);
    out.resize(out.size() + length);
  }

  /** Writes whole groups of eight numbers that fit the width. */
  public static void pack(int[] values, int from, int to, int width, ByteWriter out) {
    int length = (to - from) / Byte.SIZE * width;
    byte[] target = out.reserve(length + Long.BYTES);
    int position = out.size();
    long word = 0;
    int used = 0;
    // Storing after every number costs less than a branch on whether the word is full.
    for (int i = from; i < to; i++) {
      word |= (long) values[i] << used;
      used += width;
      LittleEndian.writeLong(target, position, word);
      position += used >>> 3;
      word >>>= used & ~7;
      used &= 7;
    }
    out.resize(out.size() + length);
  }
}
