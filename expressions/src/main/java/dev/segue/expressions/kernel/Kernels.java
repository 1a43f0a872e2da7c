package dev.segue.expressions.kernel;

import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Vector;

/** Helpers for reading kernels' results. */
public final class Kernels {
  private Kernels() {}

  /**
   * Lists the rows where a condition is true, and returns their number.
   *
   * @param into at least as long as the condition
   */
  public static int selectTrue(Vector condition, int[] into) {
    if (!(condition instanceof LongVector booleans)) {
      return 0;
    }
    long[] values = booleans.values();
    boolean[] nulls = condition.nulls();
    int size = condition.size();
    int count = 0;
    if (nulls == null) {
      for (int row = 0; row < size; row++) {
        into[count] = row;
        count += (int) values[row];
      }
    } else {
      for (int row = 0; row < size; row++) {
        into[count] = row;
        count += nulls[row] ? 0 : (int) values[row];
      }
    }
    return count;
  }
}
