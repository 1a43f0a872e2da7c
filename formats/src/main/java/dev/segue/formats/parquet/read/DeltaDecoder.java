package dev.segue.formats.parquet.read;

import static java.util.Objects.requireNonNull;

import dev.segue.formats.parquet.BitPacking;
import dev.segue.formats.parquet.FileChecks;
import org.jspecify.annotations.Nullable;

/** Reads {@code DELTA_BINARY_PACKED} numbers. Those of 32 bits are right once cut to an int. */
final class DeltaDecoder {
  private static final int LARGEST_BLOCK = 1 << 24;

  private final PageBytes in;
  private final int miniblocks;
  private final int miniblockSize;
  private long left;
  private long value;
  private long leastDelta;
  private @Nullable PageBytes widths;
  private int miniblocksLeft;
  private int width;
  private long bit;

  /** The header's first value acts as a miniblock of one delta of zero. */
  private int leftInMiniblock = 1;

  DeltaDecoder(PageBytes in) {
    this.in = in;
    long blockSize = in.readVarLong();
    long count = in.readVarLong();
    FileChecks.require(
        blockSize > 0
            && blockSize <= LARGEST_BLOCK
            && count > 0
            && count <= blockSize
            && blockSize % (8 * count) == 0,
        "a page of deltas has an impossible block size");
    miniblocks = (int) count;
    miniblockSize = (int) (blockSize / count);
    left = in.readVarLong();
    value = in.readZigZag();
  }

  /** A decoder of the numbers at the cursor, which moves on to what follows them. */
  static DeltaDecoder splitOff(PageBytes in) {
    return new DeltaDecoder(in.sliceOf(() -> new DeltaDecoder(in).passOver()));
  }

  private void passOver() {
    while (left > leftInMiniblock) {
      left -= leftInMiniblock;
      nextMiniblock();
    }
  }

  long[] read(int count) {
    FileChecks.require(count <= left, "a page ends before its values do");
    long[] values = new long[count];

    for (int next = 0; next < count; ) {
      if (leftInMiniblock == 0) {
        nextMiniblock();
      }
      int run = Math.min(leftInMiniblock, count - next);
      byte[] bytes = in.array();
      long current = value;
      for (int i = 0; i < run; i++) {
        current += leastDelta + BitPacking.unpack(bytes, bit + (long) i * width, width);
        values[next + i] = current;
      }
      value = current;
      bit += (long) run * width;
      leftInMiniblock -= run;
      left -= run;
      next += run;
    }
    return values;
  }

  private void nextMiniblock() {
    if (miniblocksLeft == 0) {
      leastDelta = in.readZigZag();
      widths = in.slice(miniblocks);
      miniblocksLeft = miniblocks;
    }
    miniblocksLeft--;
    width = requireNonNull(widths).readByte();
    FileChecks.require(width <= Long.SIZE, "a page has numbers wider than their type");
    // Some writers leave out the padding of the last miniblock.
    long needed = (Math.min(left, miniblockSize) * width + 7) / 8;
    bit =
        8L * in.take(Math.max(needed, Math.min(in.remaining(), (long) miniblockSize / 8 * width)));
    leftInMiniblock = miniblockSize;
  }
}
