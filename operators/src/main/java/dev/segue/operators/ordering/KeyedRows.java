package dev.segue.operators.ordering;

import dev.segue.spi.bytes.KeyHash;
import dev.segue.spi.bytes.KeyTable;
import dev.segue.spi.vector.BytesVector;

/**
 * A batch's row numbers, grouped by key. Keys stand in the order of their first rows, and each
 * key's rows in the batch's order.
 */
public final class KeyedRows {
  private final int[] rows;
  private final int[] starts;

  /** Groups rows by their keys' numbers, which are dense. */
  public KeyedRows(int[] keyOfRow, int rowCount, int keyCount) {
    starts = new int[keyCount + 1];
    for (int row = 0; row < rowCount; row++) {
      starts[keyOfRow[row] + 1]++;
    }
    for (int key = 0; key < keyCount; key++) {
      starts[key + 1] += starts[key];
    }
    int[] next = starts.clone();
    rows = new int[rowCount];
    for (int row = 0; row < rowCount; row++) {
      rows[next[keyOfRow[row]]++] = row;
    }
  }

  /** The number that each row's key has in a table, to which new keys are added. */
  public static int[] number(BytesVector keys, KeyTable table) {
    int[] numbers = new int[keys.size()];
    byte[] data = keys.data();
    for (int row = 0; row < numbers.length; row++) {
      int start = keys.start(row);
      int length = keys.length(row);
      numbers[row] = table.add(data, start, length, KeyHash.of(data, start, length));
    }
    return numbers;
  }

  public int keyCount() {
    return starts.length - 1;
  }

  /** The row numbers themselves. */
  public int[] rows() {
    return rows;
  }

  /** Where a key's rows start, and so where those of the key before it end. */
  public int start(int key) {
    return starts[key];
  }

  /** Sorts each key's rows. */
  public void sort(RowOrder order) {
    for (int key = 0; key < keyCount(); key++) {
      order.sort(rows, starts[key], starts[key + 1]);
    }
  }
}
