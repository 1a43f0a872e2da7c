package dev.segue.spi.step;

import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.vector.Batch;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;

/** Where an operator's rows go, and what it may use while it runs. */
public interface OperatorContext extends RowContext {

  /** Gives rows. */
  void emit(Batch rows) throws IOException;

  /**
   * What was built from a {@link Distribution.Broadcast} input. One operator of a process builds it
   * for each version of the table, and all of them then read it at once.
   */
  <T> T table(int input, Class<T> type, Function<List<Batch>, T> build);

  /** A state table's entries in the current key group. */
  default KeyValueStore state(String table) {
    throw hasNoState();
  }

  /** Whether the current key group is that of a {@link dev.segue.spi.bytes.KeyHash}. */
  default boolean isGroupOf(int hash) {
    throw hasNoState();
  }

  /** Leaves a row that a {@link Distribution.KeysOnly} combiner kept out of the output. */
  default void drop(int sender, int row) {
    throw hasNoState();
  }

  /**
   * Keeps the watermark after this step below a time, until its next batch. It is for held rows
   * whose delay {@link StatePlan#holdBack} cannot bound.
   */
  default void holdWatermark(long micros) {
    throw hasNoState();
  }

  /** Asks for a batch once the clock has reached a time. It holds until the step's next batch. */
  default void wakeAt(long micros) {
    throw hasNoState();
  }

  /**
   * Counts the rows that have come into a table with the form {@code BLOCKS}, or with a negative
   * number left it.
   */
  default void countRows(String table, long added) {}

  private static IllegalStateException hasNoState() {
    return new IllegalStateException("only the operator of a step with state has a key group");
  }
}
