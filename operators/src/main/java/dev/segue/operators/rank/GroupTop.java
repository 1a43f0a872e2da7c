package dev.segue.operators.rank;

import dev.segue.operators.ordering.ColumnSubset;
import dev.segue.operators.ordering.KeyedRows;
import dev.segue.spi.bytes.KeyTable;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.step.EventTimeFilter;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.KeyRepeats;
import dev.segue.spi.vector.ValueCodec;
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
  KeyedRows group(Batch rows, KeyRepeats repeats) {
    KeyRepeats.Found found = repeats.find(keys.stream().map(rows::column).toList(), rows.size());
    KeyTable numbers = new KeyTable(found.size() / 2);
    int[] keyOfRow =
        found.spread(KeyedRows.number(ValueCodec.keysOf(found.keys(), found.size()), numbers));
    return new KeyedRows(keyOfRow, rows.size(), numbers.size());
  }
}
