package dev.segue.expressions.kernel;

import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.ArrayVector;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.MapVector;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.VectorBuilder;
import java.util.Arrays;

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

  /** For each element, the row that it belongs to. */
  public int[] owners() {
    int[] owners = new int[positions.length];
    for (int row = 0; row + 1 < offsets.length; row++) {
      Arrays.fill(owners, offsets[row], offsets[row + 1], row);
    }
    return owners;
  }

  /** For each element, its place in its row, from 0. */
  public Vector indexes() {
    long[] indexes = new long[positions.length];
    for (int row = 0; row + 1 < offsets.length; row++) {
      for (int i = offsets[row]; i < offsets[row + 1]; i++) {
        indexes[i] = (long) i - offsets[row];
      }
    }
    return new LongVector(Primitive.INT, indexes.length, indexes, null);
  }

  /** Those for which a condition, with a value for each, is true. */
  public Elements where(Vector condition) {
    int[] chosen = new int[positions.length];
    int[] kept = new int[Kernels.selectTrue(condition, chosen)];
    int[] starts = new int[offsets.length];
    int next = 0;
    for (int row = 1; row < offsets.length; row++) {
      for (; next < kept.length && chosen[next] < offsets[row]; next++) {
        kept[next] = positions[chosen[next]];
      }
      starts[row] = next;
    }
    return new Elements(starts, kept);
  }

  /** The values at some positions, and a null for each that is negative. */
  public static Vector pick(Vector values, int[] positions, int count) {
    if (Arrays.stream(positions, 0, count).allMatch(position -> position >= 0)) {
      return values.select(positions, count);
    }
    VectorBuilder picked = VectorBuilder.of(values.type(), count);
    for (int i = 0; i < count; i++) {
      if (positions[i] < 0) {
        picked.appendNull();
      } else {
        picked.appendFrom(values, positions[i]);
      }
    }
    return picked.build();
  }

  public Vector select(Vector elements) {
    return elements.select(positions, positions.length);
  }
}
