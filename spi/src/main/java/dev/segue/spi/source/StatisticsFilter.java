package dev.segue.spi.source;

import dev.segue.spi.vector.Batch;

/**
 * The first filters on a split's rows. A split with statistics can use them to skip rows unread.
 */
@FunctionalInterface
public interface StatisticsFilter {
  /**
   * Whether the filters would drop all of some rows. If so they count as read, and the split must
   * not give them.
   *
   * @param bounds two rows, with each column's least and greatest value, or nulls where those are
   *     not known. Only whole numbers, decimals, dates and times may differ between the two
   */
  boolean passesOver(Batch bounds, long rows);
}
