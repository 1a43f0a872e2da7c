package dev.segue.expressions.kernel;

import dev.segue.spi.vector.ArrayVector;
import dev.segue.spi.vector.MapVector;
import dev.segue.spi.vector.Vector;

/**
 * The elements of a vector's non-null arrays or maps, renumbered without gaps.
 *
 * @param offsets where each row's elements start in {@code positions}
 * @param positions where each element is in the original
 */
public record Elements(int[] offsets, int[] positions) {
  public static Elements of(Vector collections) {
    int[] from = offsetsOf(collections);
    int size = collections.size();
    int[] offsets = new int[size + 1];
    for (int row = 0; row < size; row++) {
      offsets[row + 1] = offsets[row] + (collections.isNull(row) ? 0 : from[row + 1] - from[row]);
    }
    int[] positions = new int[offsets[size]];
    for (int row = 0; row < size; row++) {
      for (int i = offsets[row]; i < offsets[row + 1]; i++) {
        positions[i] = from[row] + i - offsets[row];
      }
    }
    return new Elements(offsets, positions);
  }

  public static int[] offsetsOf(Vector collections) {
    return collections instanceof MapVector map
        ? map.offsets()
        : ((ArrayVector) collections).offsets();
  }

  /**
   * Sorts a range of the positions by their elements, keeping equals in order. A sign of -1
   * reverses the order.
   */
  public void sort(int from, int to, Vector elements, ValueOrder order, int sign, int[] scratch) {
    if (to - from < 2) {
      return;
    }
    int middle = (from + to) >>> 1;
    sort(from, middle, elements, order, sign, scratch);
    sort(middle, to, elements, order, sign, scratch);
    System.arraycopy(positions, from, scratch, from, middle - from);
    int right = middle;
    for (int left = from, next = from; left < middle; next++) {
      boolean takeRight =
          right < to
              && sign * order.compare(elements, positions[right], elements, scratch[left]) < 0;
      positions[next] = takeRight ? positions[right++] : scratch[left++];
    }
  }

  public Vector select(Vector elements) {
    return elements.select(positions, positions.length);
  }
}
