package dev.segue.operators.keyed;

import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateKey;
import dev.segue.spi.state.StateTable;
import dev.segue.spi.state.Timers;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.type.StructType;
import java.util.List;
import java.util.stream.Stream;

/** The timers and state of one key group's keys, during one batch. Times are microseconds. */
public final class KeyGroup {
  private static final String TIMERS = "timers";
  private static final String CLOCK_TIMERS = "clockTimers";

  private final OperatorContext context;
  private final List<String> stateTables;
  private final Timers timers;
  private final IndexedTimers clockTimers;
  private final long now;
  private boolean hasSetTimer;

  KeyGroup(OperatorContext context, List<String> stateTables, long now) {
    this.context = context;
    this.stateTables = stateTables;
    this.now = now;
    timers = new Timers(context.state(TIMERS), watermark());
    clockTimers = new IndexedTimers(CLOCK_TIMERS, context::state);
  }

  static List<StateTable> tables(StructType keys) {
    return Stream.concat(
            Stream.of(Timers.table(TIMERS, keys)),
            IndexedTimers.tables(CLOCK_TIMERS, keys).stream())
        .toList();
  }

  /** The event-time timers. Set one with {@link #setTimer}. */
  public Timers timers() {
    return timers;
  }

  public IndexedTimers clockTimers() {
    return clockTimers;
  }

  /** The clock when the batch began. */
  public long now() {
    return now;
  }

  public long watermark() {
    return context.watermarks().closing();
  }

  /** Whether this batch finishes the query. */
  public boolean finishes() {
    return watermark() == KeyValueStore.FINISH;
  }

  public void setTimer(StateKey key, long time) {
    timers.set(key, time);
    hasSetTimer = true;
  }

  public void clearTimers(StateKey key) {
    timers.of(key).forEach(time -> timers.delete(key, time));
    clockTimers.clear(key);
  }

  /** Deletes a key's state and timers. */
  public void forget(StateKey key) {
    clearTimers(key);
    for (String name : stateTables) {
      KeyValueStore table = context.state(name);
      Entries.keysUnder(table, key).forEach(table::delete);
    }
  }

  boolean hasSetTimer() {
    return hasSetTimer;
  }

  /** Whether a key has neither state nor a timer. */
  boolean isEmpty(StateKey key) {
    return stateTables.stream().noneMatch(name -> Entries.anyUnder(context.state(name), key))
        && !Entries.anyUnder(context.state(TIMERS), key)
        && !Entries.anyUnder(context.state(CLOCK_TIMERS), key);
  }
}
