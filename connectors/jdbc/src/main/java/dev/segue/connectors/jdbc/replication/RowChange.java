package dev.segue.connectors.jdbc.replication;

import dev.segue.spi.source.Projection;
import java.io.Serializable;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * A put or a delete from the log.
 *
 * @param values the text of each of the source's columns
 * @param missing the columns that the log left out
 */
record RowChange(int transaction, boolean isDelete, byte[] @Nullable [] values, BitSet missing)
    implements Serializable {
  private static final int OVERHEAD_BYTES = 24;

  /** Roughly the heap that it takes. */
  int bytes() {
    int total = 4 * OVERHEAD_BYTES;
    for (byte[] value : values) {
      total += value == null ? 0 : value.length + OVERHEAD_BYTES;
    }
    return total;
  }

  /** Whether the log left out a value that is read. */
  boolean lacksAny(Projection projection) {
    return !missing.isEmpty() && missing.stream().anyMatch(projection::uses);
  }

  /**
   * Takes the missing values, of those that are logged, from an earlier version of the row that has
   * them.
   */
  void fillFrom(RowChange earlier, BitSet logged) {
    for (int column = missing.nextSetBit(0); column >= 0; column = missing.nextSetBit(column + 1)) {
      if (logged.get(column) && earlier.values[column] != null) {
        values[column] = earlier.values[column];
        missing.clear(column);
      }
    }
  }
}
