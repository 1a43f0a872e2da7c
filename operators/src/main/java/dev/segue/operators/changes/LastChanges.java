package dev.segue.operators.changes;

import dev.segue.spi.bytes.KeyHash;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BatchConsumer;
import dev.segue.spi.vector.BytesVector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Holds changes back, and then gives each key's last, in read order. It copies neither keys nor
 * text.
 */
final class LastChanges {
  private final List<Batch> batches = new ArrayList<>();
  private final List<BytesVector> keys = new ArrayList<>();

  /** For each batch, the number of its first row among all the rows. */
  private int[] firstRows = new int[16];

  private int rowCount;

  void add(Batch rows, BytesVector rowKeys) {
    if (rows.size() == 0) {
      return;
    } else if (batches.size() == firstRows.length) {
      firstRows = Arrays.copyOf(firstRows, 2 * batches.size());
    }
    firstRows[batches.size()] = rowCount;
    rowCount = Math.addExact(rowCount, rows.size());
    batches.add(rows);
    keys.add(rowKeys);
  }

  /** Gives the last changes, and forgets all. */
  void drain(BatchConsumer out) throws IOException {
    // Each used slot holds a key's hash above the number of its last row plus one.
    long[] slots = new long[Integer.highestOneBit(rowCount + rowCount / 4) * 2];
    for (int batch = batches.size() - 1; batch >= 0; batch--) {
      batches.set(batch, withoutReplaced(batch, slots));
    }
    for (Batch rows : batches) {
      if (rows.size() > 0) {
        out.accept(rows);
      }
    }
    batches.clear();
    keys.clear();
    rowCount = 0;
  }

  /** A batch's rows whose keys no later row has. The slots hold the keys of all later batches. */
  private Batch withoutReplaced(int batch, long[] slots) {
    BytesVector own = keys.get(batch);
    // With the hashes at hand, the processor can wait for several slots at once.
    int[] hashes = new int[own.size()];
    Arrays.setAll(hashes, row -> KeyHash.of(own.data(), own.start(row), own.length(row)));
    int[] kept = new int[hashes.length];
    int first = kept.length;
    int mask = slots.length - 1;
    for (int row = hashes.length - 1; row >= 0; row--) {
      int slot = hashes[row] & mask;
      while (slots[slot] != 0
          && !((int) (slots[slot] >>> 32) == hashes[row]
              && hasKey((int) slots[slot] - 1, own, row))) {
        slot = (slot + 1) & mask;
      }
      if (slots[slot] == 0) {
        slots[slot] = (long) hashes[row] << 32 | (firstRows[batch] + row + 1);
        kept[--first] = row;
      }
    }
    Batch rows = batches.get(batch);
    return first == 0
        ? rows
        : rows.select(Arrays.copyOfRange(kept, first, kept.length), kept.length - first);
  }

  private boolean hasKey(int number, BytesVector other, int otherRow) {
    int found = Arrays.binarySearch(firstRows, 0, keys.size(), number);
    int batch = found >= 0 ? found : -found - 2;
    BytesVector own = keys.get(batch);
    int start = own.start(number - firstRows[batch]);
    int otherStart = other.start(otherRow);
    return Arrays.equals(
        own.data(),
        start,
        start + own.length(number - firstRows[batch]),
        other.data(),
        otherStart,
        otherStart + other.length(otherRow));
  }
}
