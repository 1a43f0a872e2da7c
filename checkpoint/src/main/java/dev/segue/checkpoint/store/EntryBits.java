package dev.segue.checkpoint.store;

import static dev.segue.checkpoint.store.EntryBytes.BLOCK;
import static dev.segue.checkpoint.store.EntryBytes.BLOCK_BITS;

import java.util.Arrays;

/** A bit for each entry of a {@link MemoryGroup}, in a word for each block. */
final class EntryBits {
  private EntryBits() {}

  static boolean isSet(long[] bits, int entry) {
    return (bits[entry >> BLOCK_BITS] & (1L << entry)) != 0;
  }

  /** The first set bit from one on, or the end. */
  static int nextSet(long[] bits, int from, int end) {
    for (int entry = from; entry < end; entry = (entry | (BLOCK - 1)) + 1) {
      long rest = bits[entry >> BLOCK_BITS] >>> entry;
      if (rest != 0) {
        return Math.min(end, entry + Long.numberOfTrailingZeros(rest));
      }
    }
    return end;
  }

  /** Where a run of set bits ends, which is at the end of its block at the latest. */
  static int endOfRun(long[] bits, int from) {
    return from + Long.numberOfTrailingZeros(~(bits[from >> BLOCK_BITS] >>> from));
  }

  /** How many bits are set from one up to another. */
  static int count(long[] bits, int from, int to) {
    int count = 0;
    for (int entry = from; entry < to; entry = (entry | (BLOCK - 1)) + 1) {
      long rest = bits[entry >> BLOCK_BITS] >>> entry;
      count += Long.bitCount(to - entry < BLOCK ? rest & ((1L << (to - entry)) - 1) : rest);
    }
    return count;
  }

  /** Sets the first so many, and clears the others. */
  static void setFirst(long[] bits, int count) {
    Arrays.fill(bits, 0);
    Arrays.fill(bits, 0, count >> BLOCK_BITS, -1);
    bits[count >> BLOCK_BITS] = (1L << count) - 1;
  }
}
