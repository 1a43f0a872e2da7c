package dev.segue.expressions.statistics;

import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Finds the keys of some ranks among distinct keys with counts. It rearranges both only as far as
 * those ranks need, and each search reuses the work of the earlier ones.
 */
final class Quickselect {
  private final long[] keys;
  private final long[] counts;
  private final Split whole;

  /** There must be a key. */
  Quickselect(long[] keys, long[] counts) {
    this.keys = keys;
    this.counts = counts;
    whole = new Split(0, keys.length);
  }

  /** The key of a rank from 1 to the sum of the counts. */
  long withRank(long rank) {
    return whole.withRank(rank);
  }

  private void swap(int a, int b) {
    long key = keys[a];
    keys[a] = keys[b];
    keys[b] = key;
    long count = counts[a];
    counts[a] = counts[b];
    counts[b] = count;
  }

  /** A range, with its lesser keys before a pivot and its greater ones after it. */
  private final class Split {
    private final int from;
    private final int to;
    private int pivot;
    private long lesserCount;
    private @Nullable Split lesser;
    private @Nullable Split greater;

    Split(int from, int to) {
      this.from = from;
      this.to = to;
      swap(ThreadLocalRandom.current().nextInt(from, to), to - 1);
      pivot = from;
      for (int i = from; i < to - 1; i++) {
        if (keys[i] < keys[to - 1]) {
          lesserCount += counts[i];
          swap(i, pivot++);
        }
      }
      swap(pivot, to - 1);
    }

    long withRank(long rank) {
      if (rank <= lesserCount && pivot > from) {
        lesser = lesser == null ? new Split(from, pivot) : lesser;
        return lesser.withRank(rank);
      }
      long rest = rank - lesserCount - counts[pivot];
      if (rest > 0 && pivot + 1 < to) {
        greater = greater == null ? new Split(pivot + 1, to) : greater;
        return greater.withRank(rest);
      }
      return keys[pivot];
    }
  }
}
