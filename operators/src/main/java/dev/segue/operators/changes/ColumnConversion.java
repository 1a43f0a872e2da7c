package dev.segue.operators.changes;

import dev.segue.operators.ordering.ColumnSubset;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateKey;
import dev.segue.spi.state.StateLayout;
import dev.segue.spi.state.StateTable;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.NullVector;
import dev.segue.spi.vector.StructBuilder;
import dev.segue.spi.vector.ValueCodec;
import dev.segue.spi.vector.Vector;
import java.util.ArrayList;
import java.util.List;

/**
 * Rewrites a key group's stored rows for a job that reads other columns. A column that a row was
 * stored without becomes null.
 */
record ColumnConversion(StructType from, StructType to) {
  /** Throws if a column has changed its type, or is new where none may be. */
  void check(boolean mayGain) {
    for (Field field : to.fields()) {
      int source = from.find(field.name());
      if (source < 0 && !mayGain) {
        throw ColumnSubset.notStored(field.name());
      } else if (source >= 0
          && !StateTable.storedType(from.type(source))
              .equals(StateTable.storedType(field.type()))) {
        throw new SegueException(
                "the column `"
                    + field.name()
                    + "` is now "
                    + field.type()
                    + ", but the rows in the checkpoint have it as "
                    + from.type(source)
                    + ".")
            .withNote(StateLayout.ADVICE);
      }
    }
  }

  void convert(KeyValueStore state) {
    List<StateKey> keys = new ArrayList<>();
    StructBuilder old = new StructBuilder(from, 64);
    state.forEach(
        (key, value) -> {
          keys.add(StateKey.copyOf(key));
          ValueCodec.readRow(value, old);
        });
    Batch rows = old.buildBatch();
    List<Vector> columns =
        to.fields().stream()
            .map(field -> from.find(field.name()))
            .map(source -> source < 0 ? new NullVector(keys.size()) : rows.column(source))
            .toList();
    ByteWriter value = new ByteWriter(64);
    for (int row = 0; row < keys.size(); row++) {
      value.resize(0);
      for (Vector column : columns) {
        ValueCodec.write(column, row, value);
      }
      state.put(keys.get(row), value, KeyValueStore.NEVER);
    }
  }
}
