package dev.segue.operators.keyed;

import dev.segue.spi.state.StateKey;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.step.Variables;
import dev.segue.spi.vector.Batch;
import java.io.IOException;

/**
 * Calls a user's keyed operator. It may put calls off until {@link #sync}, but keeps their order.
 * Times are microseconds.
 */
public interface KeyedHandler extends AutoCloseable {
  /**
   * How many timers a key may fire in a row, none later than the ones before, until that counts as
   * an endless loop.
   */
  int MOST_STALLED_TIMERS = 10_000;

  /** What to say of such a loop. */
  String ENDLESS_TIMERS =
      "a timer keeps setting a timer that is no later than itself, so the batch would never end. Set a later one.";

  /** Takes the variables in scope. */
  void register(Variables variables);

  /** Starts on a key group, whose state the following calls use. */
  void begin(KeyGroup group, OperatorContext context);

  void processRow(StateKey key, Batch rows, int row) throws IOException;

  /** Fires a key's due event-time timers that are before a time, and any such that those set. */
  void fireTimers(StateKey key, long before) throws IOException;

  /** Fires a clock timer, if it is still set. */
  void fireClockTimer(StateKey key, long time) throws IOException;

  /** Deletes a key's state and timers. */
  void forget(StateKey key) throws IOException;

  /** Makes the calls that it put off, and leaves their changes in the group. */
  default void sync() throws IOException {}

  /** Gives the rows that it held back. */
  default void finish() throws IOException {}

  @Override
  void close();
}
