package dev.segue.checkpoint.store;

import dev.segue.spi.state.KeyValueStore;
import java.util.Arrays;
import java.util.function.IntToLongFunction;

/**
 * A lower bound on the expiries in each block of entries, in a tournament tree, so that eviction
 * finds the due blocks at once.
 */
final class ExpiryTree {
  private final int leaves;
  private final long[] least;

  ExpiryTree(int blocks) {
    leaves = Integer.highestOneBit(2 * blocks - 1);
    least = new long[2 * leaves];
    Arrays.fill(least, KeyValueStore.NEVER);
  }

  /** Notes an expiry in a block. */
  void include(int block, long expiry) {
    for (int node = leaves + block; node > 0 && expiry < least[node]; node >>= 1) {
      least[node] = expiry;
    }
  }

  long memoryBytes() {
    return (long) Long.BYTES * least.length;
  }

  boolean isDue(long through) {
    return least[1] <= through;
  }

  /**
   * Calls a function on each block that may be due, in order. It returns the least expiry that it
   * left there.
   */
  void sweep(long through, IntToLongFunction evictBlock) {
    sweep(1, through, evictBlock);
  }

  /**
   * The least expiry of all, given that of a block's living entries. A bound that deletes have
   * outdated is mended as it is met.
   */
  long least(IntToLongFunction leastInBlock) {
    while (least[1] != KeyValueStore.NEVER) {
      int node = 1;
      while (node < leaves) {
        node = least[2 * node] == least[node] ? 2 * node : 2 * node + 1;
      }
      long living = leastInBlock.applyAsLong(node - leaves);
      if (living == least[node]) {
        break;
      }
      least[node] = living;
      for (node >>= 1; node > 0; node >>= 1) {
        least[node] = Math.min(least[2 * node], least[2 * node + 1]);
      }
    }
    return least[1];
  }

  private long sweep(int node, long through, IntToLongFunction evictBlock) {
    if (least[node] <= through) {
      least[node] =
          node >= leaves
              ? evictBlock.applyAsLong(node - leaves)
              : Math.min(
                  sweep(2 * node, through, evictBlock), sweep(2 * node + 1, through, evictBlock));
    }
    return least[node];
  }
}
