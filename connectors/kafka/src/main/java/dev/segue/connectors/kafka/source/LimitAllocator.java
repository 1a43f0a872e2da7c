package dev.segue.connectors.kafka.source;

import java.util.Arrays;
import java.util.stream.IntStream;

/** Divides a batch's row limit among the partitions. */
final class LimitAllocator {
  private LimitAllocator() {}

  /**
   * Gives each partition a part of the limit in proportion to its backlog, so that all catch up
   * together. None starves: each gets at least one, or they take turns if the limit is too small
   * for that.
   *
   * @param turn grows by what each batch takes
   */
  static long[] of(long[] backlogs, long limit, long turn) {
    long total = Arrays.stream(backlogs).sum();
    if (total <= limit) {
      return backlogs.clone();
    }
    int[] behind =
        IntStream.range(0, backlogs.length).filter(index -> backlogs[index] > 0).toArray();
    long[] shares = new long[backlogs.length];
    long left = limit;
    if (limit >= behind.length) {
      double fraction = (double) (limit - behind.length) / (double) (total - behind.length);
      for (int index : behind) {
        shares[index] = 1 + (long) (fraction * (double) (backlogs[index] - 1));
        left -= shares[index];
      }
    }
    for (long step = turn; left > 0; step++) {
      int index = behind[(int) (step % behind.length)];
      if (shares[index] < backlogs[index]) {
        shares[index]++;
        left--;
      }
    }
    return shares;
  }
}
