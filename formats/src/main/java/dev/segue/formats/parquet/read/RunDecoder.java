package dev.segue.formats.parquet.read;

import dev.segue.formats.parquet.BitPacking;
import dev.segue.formats.parquet.FileChecks;
import dev.segue.spi.bytes.LittleEndian;
import java.util.Arrays;

/** Reads levels, dictionary ids and booleans, which alternate repeated and bit-packed runs. */
final class RunDecoder {
  private final PageBytes in;
  private final int width;
  private long left;
  private boolean packed;
  private int repeated;
  private long bit;

  RunDecoder(PageBytes in, int width) {
    FileChecks.require(width <= Integer.SIZE, "a page has numbers wider than their type");
    this.in = in;
    this.width = width;
  }

  /** Reads the deprecated encoding of levels, which packs from the most significant bit on. */
  static RunDecoder ofBitPacked(PageBytes in, int count, int width) {
    int start = in.take(((long) count * width + 7) / 8);
    byte[] runs =
        new byte
            [FileChecks.affordable((long) count * (1 + (width + 7) / 8), "a page")
                + PageBytes.SLACK];
    int size = 0;
    for (long bit = 0; bit < (long) count * width; bit += width) {
      int word = Integer.reverseBytes(LittleEndian.readInt(in.array(), start + (int) (bit >>> 3)));
      runs[size] = 2;
      LittleEndian.writeInt(runs, size + 1, word << (bit & 7) >>> (Integer.SIZE - width));
      size += 1 + (width + 7) / 8;
    }
    return new RunDecoder(new PageBytes(runs, 0, size), width);
  }

  /** Passes over the next numbers if one run says that they all have this value. */
  boolean skipRun(int value, int count) {
    while (left == 0) {
      nextRun();
    }
    if (packed || repeated != value || left < count) {
      return false;
    }
    left -= count;
    return true;
  }

  /** Reads numbers that must lie from zero to {@code most}. */
  void read(int[] target, int from, int to, int most) {
    int outside = 0;
    for (int next = from; next < to; ) {
      while (left == 0) {
        nextRun();
      }
      int end = next + (int) Math.min(left, to - next);
      if (packed) {
        outside |= unpack(target, next, end, most);
      } else {
        Arrays.fill(target, next, end, repeated);
        outside |= repeated | (most - repeated);
      }
      left -= end - next;
      next = end;
    }
    FileChecks.require(outside >= 0, "a level or dictionary id is out of range");
  }

  /** Returns a negative number if any value is out of range. */
  private int unpack(int[] target, int from, int to, int most) {
    byte[] bytes = in.array();
    long mask = (1L << width) - 1;
    long position = bit;
    int outside = 0;
    for (int i = from; i < to; i++) {
      int value =
          (int) (LittleEndian.readLong(bytes, (int) (position >>> 3)) >>> (position & 7) & mask);
      target[i] = value;
      outside |= value | (most - value);
      position += width;
    }
    bit = position;
    return outside;
  }

  private void nextRun() {
    long header = in.readVarLong();
    FileChecks.require(header >>> Integer.SIZE == 0, "a run in a page is too long");
    long length = header >>> 1;
    packed = (header & 1) == 1;
    if (packed) {
      // Some writers leave out the padding of the last run.
      long bytes = Math.min(length * width, in.remaining());
      bit = 8L * in.take(bytes);
      left = width == 0 ? length * 8 : bytes * 8 / width;
    } else {
      int bytes = (width + 7) / 8;
      int start = in.take(bytes);
      repeated = (int) BitPacking.unpack(in.array(), 8L * start, 8 * bytes);
      left = length;
    }
  }
}
