package dev.segue.operators.ordering;

import dev.segue.spi.vector.Vectors;

/** Sorts row numbers without boxing them. Rows that tie keep their order. */
@FunctionalInterface
public interface RowOrder {
  /** Compares two rows, as a {@link java.util.Comparator} does. */
  int compare(int row, int other);

  /** The numbers from zero up to a count, in this order. */
  default int[] sorted(int count) {
    int[] rows = Vectors.range(0, count);
    sort(rows, 0, count);
    return rows;
  }

  /** Sorts a range of row numbers. A range that is nearly in order takes nearly linear time. */
  default void sort(int[] rows, int from, int to) {
    if (to - from > 1) {
      sort(rows, from, to, new int[(to - from) / 2]);
    }
  }

  private void sort(int[] rows, int from, int to, int[] spare) {
    if (to - from < 2) {
      return;
    }
    int middle = (from + to) >>> 1;
    sort(rows, from, middle, spare);
    sort(rows, middle, to, spare);
    if (compare(rows[middle - 1], rows[middle]) <= 0) {
      return;
    }
    int count = middle - from;
    System.arraycopy(rows, from, spare, 0, count);
    for (int left = 0, right = middle, next = from; left < count; next++) {
      rows[next] =
          right == to || compare(spare[left], rows[right]) <= 0 ? spare[left++] : rows[right++];
    }
  }
}
