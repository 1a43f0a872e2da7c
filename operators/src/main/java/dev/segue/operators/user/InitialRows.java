package dev.segue.operators.user;

import dev.segue.api.internal.InitialState;
import dev.segue.api.internal.RowReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.state.StateKey;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BatchCodec;
import dev.segue.spi.vector.ValueCodec;
import dev.segue.spi.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** A processor's initial state, with each row's key as the exchange writes it. */
final class InitialRows {
  private final RowReader<?> values;
  private final List<InitialRow> rows = new ArrayList<>();

  private record InitialRow(StateKey key, Batch batch, int row) {}

  InitialRows(InitialState<?> initial) {
    values = readerOf(initial);
    ByteWriter key = new ByteWriter(64);
    for (byte[] encoded : initial.batches()) {
      Batch batch = BatchCodec.decode(encoded);
      Vector keys = batch.column(initial.columns().size() - 1);
      for (int row = 0; row < batch.size(); row++) {
        key.resize(0);
        ValueCodec.writeKey(keys, row, key);
        rows.add(new InitialRow(StateKey.copyOf(key), batch, row));
      }
    }
  }

  /** Throws unless the columns fit the encoder. */
  static RowReader<?> readerOf(InitialState<?> initial) {
    List<Field> columns = initial.columns().fields();
    try {
      return RowReader.of(new StructType(columns.subList(0, columns.size() - 1)), initial.values());
    } catch (SegueException e) {
      throw e.within("the initial state");
    }
  }

  /** Gives the key and the value of each row of the current key group, in order. */
  void forEachIn(OperatorContext group, BiConsumer<StateKey, Object> action) {
    for (InitialRow row : rows) {
      if (group.isGroupOf(row.key().hash())) {
        action.accept(row.key(), values.read(row.batch(), row.row()));
      }
    }
  }
}
