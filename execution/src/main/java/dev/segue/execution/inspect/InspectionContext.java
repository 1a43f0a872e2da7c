package dev.segue.execution.inspect;

import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.step.Rejection;
import dev.segue.spi.step.Watermarks;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BatchConsumer;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** What an operator gets while it shows one key group's state. */
record InspectionContext(
    long batchId,
    Watermarks watermarks,
    Function<String, KeyValueStore> stores,
    BatchConsumer out,
    Consumer<String> warnings)
    implements OperatorContext {
  @Override
  public long numberRows(int count) {
    return 0;
  }

  @Override
  public void emit(Batch rows) throws IOException {
    out.accept(rows);
  }

  @Override
  public <T> T table(int input, Class<T> type, Function<List<Batch>, T> build) {
    throw new IllegalStateException("a static table is not part of the state");
  }

  @Override
  public KeyValueStore state(String table) {
    return stores.apply(table);
  }

  @Override
  public boolean isGroupOf(int hash) {
    return false;
  }

  /** A group that is still open may fail now, as by a division by zero, and be sound in the end. */
  @Override
  public boolean keepsFailedRows() {
    return true;
  }

  @Override
  public void reject(Rejection reason, StructType columns, Batch rows, String message) {
    for (int row = 0; row < rows.size(); row++) {
      warnings.accept(
          "the row of " + rows.row(row).subList(0, columns.size()) + " is left out: " + message);
    }
  }
}
