package dev.segue.operators.row;

import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.RowSizes;
import dev.segue.spi.vector.Vectors;
import java.io.IOException;

/**
 * Cuts batches into slices, for work whose results may be far larger than its rows. It sizes each
 * slice by what the one before gave.
 */
final class Slicer {
  private static final int FIRST_ROWS = 16;
  private static final int MOST_GROWTH = 32;

  private int sliceRows = FIRST_ROWS;

  /** Works on a slice, and returns the bytes that it made. */
  @FunctionalInterface
  interface Work {
    long apply(Batch slice) throws IOException;
  }

  void cut(Batch rows, Work work) throws IOException {
    for (int start = 0; start < rows.size(); ) {
      int count = Math.min(sliceRows, rows.size() - start);
      long bytes =
          work.apply(
              count == rows.size()
                  ? rows
                  : rows.select(Vectors.range(start, start + count), count));
      long fitting = RowSizes.BATCH_BYTES * count / (1 + bytes);
      sliceRows =
          (int)
              Math.max(
                  1,
                  Math.min(fitting, Math.min((long) MOST_GROWTH * sliceRows, Integer.MAX_VALUE)));
      start += count;
    }
  }

  /** Forgets what it has learned, so that a task which runs again cuts its rows alike. */
  void reset() {
    sliceRows = FIRST_ROWS;
  }
}
