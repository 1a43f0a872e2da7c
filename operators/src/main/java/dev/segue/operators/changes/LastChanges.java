package dev.segue.operators.changes;

import dev.segue.spi.bytes.KeyHash;
import dev.segue.spi.bytes.KeyTable;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BatchConsumer;
import dev.segue.spi.vector.BytesVector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Holds changes back, and then gives each key's last, in read order. It copies no text. */
final class LastChanges {
  private final List<Batch> batches = new ArrayList<>();
  private final KeyTable keys = new KeyTable(64);

  /** By key, the number of its last row among all the rows. */
  private int[] lastRows = new int[64];

  private int rowCount;

  void add(Batch rows, BytesVector rowKeys) {
    if (lastRows.length < keys.size() + rows.size()) {
      lastRows = Arrays.copyOf(lastRows, 2 * keys.size() + rows.size());
    }
    byte[] data = rowKeys.data();
    for (int row = 0; row < rows.size(); row++) {
      int start = rowKeys.start(row);
      int length = rowKeys.length(row);
      lastRows[keys.add(data, start, length, KeyHash.of(data, start, length))] = rowCount + row;
    }
    rowCount = Math.addExact(rowCount, rows.size());
    batches.add(rows);
  }

  /** Gives the last changes, and forgets all. */
  void drain(BatchConsumer out) throws IOException {
    if (batches.isEmpty()) {
      return;
    }
    boolean[] isLast = new boolean[rowCount];
    for (int key = 0; key < keys.size(); key++) {
      isLast[lastRows[key]] = true;
    }
    int first = 0;
    for (Batch rows : batches) {
      int[] kept = new int[rows.size()];
      int count = 0;
      for (int row = 0; row < rows.size(); row++) {
        if (isLast[first + row]) {
          kept[count++] = row;
        }
      }
      first += rows.size();
      if (count > 0) {
        out.accept(count == rows.size() ? rows : rows.select(kept, count));
      }
    }
    batches.clear();
    keys.clear();
    rowCount = 0;
  }
}
