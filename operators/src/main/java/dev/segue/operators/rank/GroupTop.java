package dev.segue.operators.rank;

import dev.segue.operators.ordering.ColumnSubset;
import dev.segue.operators.ordering.KeyedRows;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.KeyTable;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.step.EventTimeFilter;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.ValueCodec;
import dev.segue.spi.vector.Vector;
import java.io.IOException;
import java.util.List;

/**
 * A planned {@code top} with {@code per}.
 *
 * @param keys the columns of {@code per}
 * @param closingColumn the key whose time closes a group, or {@link #NONE}
 * @param rankColumns how many of the rank and the position it adds
 */
record GroupTop(
    Limit limit,
    StructType schema,
    List<Integer> keys,
    int closingColumn,
    ColumnSubset stored,
    int rankColumns) {
  static final int NONE = -1;

  boolean closes() {
    return closingColumn != NONE;
  }

  /** When the group of a row expires. */
  long expiryOf(Batch rows, int row) {
    return closes()
        ? Math.min(
            KeyValueStore.FINISH, EventTimeFilter.timesOf(rows.column(closingColumn)).values()[row])
        : KeyValueStore.NEVER;
  }

  /** The rows whose groups are still open. It sets the others aside. */
  Batch inTime(Batch rows, OperatorContext context) throws IOException {
    return closes()
        ? new EventTimeFilter(schema, closingColumn, EventTimeFilter.MissingTime.REJECTED)
            .inTime(rows, context)
        : rows;
  }

  /** Groups rows that have not been through an exchange, and so lack their keys' bytes. */
  KeyedRows group(Batch rows) {
    Vector[] columns = keys.stream().map(rows::column).toArray(Vector[]::new);
    KeyTable numbers = new KeyTable(rows.size() / 4);
    ByteWriter key = new ByteWriter(64);
    int[] keyOfRow = new int[rows.size()];
    for (int row = 0; row < keyOfRow.length; row++) {
      key.resize(0);
      ValueCodec.writeKey(columns, row, key);
      keyOfRow[row] = numbers.add(key);
    }
    return new KeyedRows(keyOfRow, keyOfRow.length, numbers.size());
  }
}
