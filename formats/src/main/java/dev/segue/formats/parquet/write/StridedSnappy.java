package dev.segue.formats.parquet.write;

import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.LittleEndian;
import java.util.Arrays;

/**
 * Writes Snappy for values of one width, such as ids and times. It seeks only one match in each
 * value, at a fixed place, which is several times as fast as the library's search at every byte.
 */
final class StridedSnappy {
  private static final int MATCH = 6;
  private static final int TABLE_BITS = 12;
  private static final long SCRAMBLE = 0x9e3779b97f4a7c15L;
  private static final int NEAR = 1 << 11;
  private static final int FAR = 1 << 16;

  /** A literal of up to this many bytes is copied as two words. */
  private static final int SHORT = 2 * Long.BYTES;

  private static final int LONGEST_IN_TAG = 60;

  /** The tag of a literal whose length, less one, follows in four bytes. */
  private static final int LONG_LITERAL = 63 << 2;

  /** Where the bytes with each hash were last seen. */
  private final int[] seen = new int[1 << TABLE_BITS];

  /**
   * Where matches are sought. Any places give valid Snappy.
   *
   * @param first the place in the first value
   * @param width the distance to the next
   */
  record Stride(int first, int width) {
    /** For no values, or values that differ in width. */
    static final Stride NONE = new Stride(0, 0);

    /** Numbers share their high bytes, and text its length and its start. */
    static Stride of(int start, int bytes, int values, boolean isText) {
      int width = bytes / values;
      return width < Long.BYTES || bytes % values != 0
          ? NONE
          : new Stride(isText ? start : start + width - MATCH, width);
    }
  }

  /** The longest result of any Snappy. Asking the library would load it for a tiny file too. */
  static int mostBytes(int size) {
    return ByteWriter.grownSize(0, 32L + size + size / 6);
  }

  /**
   * Compresses some bytes, of which there is at least one, and returns the compressed length.
   *
   * @param target with room for {@link #mostBytes}
   */
  int compress(byte[] source, int size, Stride stride, byte[] target) {
    int out = ByteWriter.putVarLong(target, 0, size);
    int literal = 0;
    int width = stride.width();
    int last = width == 0 ? 0 : size - SHORT;
    Arrays.fill(seen, 0, width == 0 ? 0 : seen.length, 0);
    for (int at = stride.first() + width; at < last; at += width) {
      long bytes = matchAt(source, at);
      int slot = (int) (bytes * SCRAMBLE >>> (Long.SIZE - TABLE_BITS));
      int earlier = seen[slot];
      seen[slot] = at;
      if (matchAt(source, earlier) == bytes && at - earlier < FAR) {
        out = putCopy(at - earlier, target, putLiteral(source, literal, at, size, target, out));
        literal = at + MATCH;
      }
    }
    return putLiteral(source, literal, size, size, target, out);
  }

  private static long matchAt(byte[] source, int position) {
    return LittleEndian.readLong(source, position) << (Byte.SIZE * (Long.BYTES - MATCH));
  }

  private static int putLiteral(byte[] source, int from, int to, int size, byte[] target, int out) {
    int length = to - from;
    int start = out + 1;
    target[out] = (byte) ((length - 1) << 2);
    if (length <= SHORT && from + SHORT <= size) {
      LittleEndian.writeLong(target, start, LittleEndian.readLong(source, from));
      LittleEndian.writeLong(
          target, start + Long.BYTES, LittleEndian.readLong(source, from + Long.BYTES));
      return start + length;
    }
    if (length > LONGEST_IN_TAG) {
      target[out] = (byte) LONG_LITERAL;
      LittleEndian.writeInt(target, start, length - 1);
      start += Integer.BYTES;
    }
    System.arraycopy(source, from, target, start, length);
    return start + length;
  }

  /** A near copy takes two bytes and a far one three. A branch on that would often be missed. */
  private static int putCopy(int distance, byte[] target, int out) {
    int near = 1 | (MATCH - 4) << 2 | (distance >> Byte.SIZE) << 5 | (distance & 0xff) << Byte.SIZE;
    int far = 2 | (MATCH - 1) << 2 | distance << Byte.SIZE;
    int isNear = (distance - NEAR) >> (Integer.SIZE - 1);
    LittleEndian.writeInt(target, out, (near & isNear) | (far & ~isNear));
    return out + 3 + isNear;
  }
}
