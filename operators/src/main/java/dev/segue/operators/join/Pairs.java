package dev.segue.operators.join;

import dev.segue.spi.vector.ArrayVector;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.MapVector;
import dev.segue.spi.vector.StructVector;
import dev.segue.spi.vector.Vector;
import java.util.Arrays;
import java.util.function.IntPredicate;

/** A buffer of pairs of row numbers, which is full at a batch's worth of rows or of bytes. */
final class Pairs {
  private static final long MOST_BYTES = 8 << 20;

  private final int[] left = new int[Batch.ROWS];
  private final int[] right = new int[Batch.ROWS];
  private int size;
  private long bytes;

  /** Adds a pair of about so many bytes, and returns whether the buffer is now full. */
  boolean add(int leftRow, int rightRow, long pairBytes) {
    left[size] = leftRow;
    right[size++] = rightRow;
    bytes += pairBytes;
    return size == Batch.ROWS || bytes >= MOST_BYTES;
  }

  int size() {
    return size;
  }

  int left(int pair) {
    return left[pair];
  }

  int right(int pair) {
    return right[pair];
  }

  /** A copy of one side's row numbers. */
  int[] rows(Side side) {
    return Arrays.copyOf(side == Side.LEFT ? left : right, size);
  }

  /**
   * Keeps the pairs that pass a test, which sees each one's position before any later pair has
   * moved.
   */
  void retain(IntPredicate test) {
    int kept = 0;
    for (int pair = 0; pair < size; pair++) {
      if (test.test(pair)) {
        left[kept] = left[pair];
        right[kept++] = right[pair];
      }
    }
    size = kept;
  }

  void clear() {
    size = 0;
    bytes = 0;
  }

  /** About how many bytes each row of a batch has in values of varying length. */
  static long[] bytesOfRows(Batch rows) {
    long[] bytes = new long[rows.size()];
    rows.columns().forEach(column -> addBytes(column, bytes));
    return bytes;
  }

  private static void addBytes(Vector column, long[] bytes) {
    if (column instanceof BytesVector text) {
      for (int row = 0; row < bytes.length; row++) {
        bytes[row] += text.length(row);
      }
    } else if (column instanceof StructVector struct) {
      struct.fields().forEach(field -> addBytes(field, bytes));
    } else if (column instanceof ArrayVector array) {
      addElements(array.offsets(), array.elements(), bytes);
    } else if (column instanceof MapVector map) {
      addElements(map.offsets(), map.keys(), bytes);
      addElements(map.offsets(), map.values(), bytes);
    }
  }

  private static void addElements(int[] offsets, Vector elements, long[] bytes) {
    long[] each = new long[elements.size()];
    addBytes(elements, each);
    for (int row = 0; row < bytes.length; row++) {
      for (int element = offsets[row]; element < offsets[row + 1]; element++) {
        bytes[row] += Long.BYTES + each[element];
      }
    }
  }
}
