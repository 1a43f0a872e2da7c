package dev.segue.formats.parquet;

import java.util.BitSet;

/** The rows of a file that a reader leaves out, such as those that a table has deleted. */
@FunctionalInterface
public interface RowMask {
  RowMask NONE = (first, count) -> new BitSet(0);

  /**
   * A new set of those among some rows, in which bit 0 is the first. A file's rows count from 0.
   */
  BitSet droppedAmong(long first, int count);
}
