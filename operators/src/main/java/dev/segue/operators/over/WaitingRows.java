package dev.segue.operators.over;

import dev.segue.operators.ordering.ColumnSubset;
import dev.segue.operators.ordering.EventTimeBuffer;
import dev.segue.spi.state.StateTable;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Vector;
import java.util.List;

/**
 * The form in which rows wait for the watermark: the stored columns, the key, and last the time of
 * their turn if that is not their own.
 */
record WaitingRows(ColumnSubset stored, WindowOrder order) {
  static final String TABLE = "waiting";

  StateTable table(StructType keys) {
    StateTable table = EventTimeBuffer.table(TABLE, columns(), keys);
    return table.shownAs(table.view().hiding("_time"));
  }

  EventTimeBuffer open(OperatorContext context) {
    StructType columns = columns();
    return new EventTimeBuffer(
        TABLE,
        columns,
        order.delaysRows() ? columns.size() - 1 : stored.placeOf(order.timeColumn()),
        context);
  }

  /** Rows in this form, from those that the exchange gives. */
  Batch of(Batch rows) {
    Vector keys = rows.column(rows.columns().size() - 1);
    if (!order.delaysRows()) {
      return stored.narrow(rows, keys);
    }
    long[] turns = order.turnsOf(rows.column(order.timeColumn()));
    return stored.narrow(rows, keys, new LongVector(Primitive.TIMESTAMP, rows.size(), turns, null));
  }

  BytesVector keysOf(Batch rows) {
    return (BytesVector) rows.column(rows.columns().size() - (order.delaysRows() ? 2 : 1));
  }

  private StructType columns() {
    StructType columns = EventTimeBuffer.withKey(stored.schema());
    return order.delaysRows()
        ? columns.plus(List.of(new Field("_time", Primitive.TIMESTAMP)))
        : columns;
  }
}
