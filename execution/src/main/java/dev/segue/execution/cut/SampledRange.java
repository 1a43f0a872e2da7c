package dev.segue.execution.cut;

import static dev.segue.execution.cut.PartitionSample.NO_TIME;

import dev.segue.spi.source.Follower.Range;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LongSummaryStatistics;

/**
 * A range of a partition that has been read whole, with its rows in order.
 *
 * @param found the rows that the history has
 */
record SampledRange(Range range, long[] offsets, long[] times, BitSet found) {
  /** So many rows say what the time is at a range's edge, whatever one of them says. */
  private static final int EDGE_ROWS = 16;

  /** The number of its rows that lie before an offset. */
  int rowsBefore(long offset) {
    return rowsBefore(offsets, offset);
  }

  /** The same among some offsets, which are in order and may repeat. */
  static int rowsBefore(long[] offsets, long offset) {
    int found = Arrays.binarySearch(offsets, offset);
    int row = found >= 0 ? found : -found - 1;
    while (row > 0 && offsets[row - 1] == offset) {
      row--;
    }
    return row;
  }

  /** Whether event time runs backwards from this range to a later one. */
  boolean stepsBackTo(SampledRange later) {
    LongSummaryStatistics tail = timesIn(times.length - EDGE_ROWS, times.length);
    LongSummaryStatistics head = later.timesIn(0, EDGE_ROWS);
    return tail.getCount() > 0 && head.getCount() > 0 && head.getMax() < tail.getMin();
  }

  private LongSummaryStatistics timesIn(int from, int to) {
    return Arrays.stream(times, Math.max(0, from), Math.min(times.length, to))
        .filter(time -> time != NO_TIME)
        .summaryStatistics();
  }
}
