package dev.segue.api;

import java.io.Serializable;
import java.util.Collections;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * The code of {@link KeyValueGroupedDataset#transformWithState}, with Spark's names and order: a
 * batch gives each key's rows as they arrived, and then fires the timers that are due. For rows and
 * timers in event-time order, extend {@link KeyedOperator}.
 *
 * <p>Each task works on a serialised copy, so keep state only in what {@link #getHandle} gives. An
 * exception stops the query.
 *
 * @param <K> the keys
 * @param <I> the rows that it takes
 * @param <O> the rows that it gives
 */
public abstract class StatefulProcessor<K, I, O> implements Serializable {
  private transient @Nullable StatefulProcessorHandle handle;

  /** Makes a processor that has no handle yet. */
  protected StatefulProcessor() {}

  /** Declares the state. It is called at planning, and before each task. */
  public abstract void init(OutputMode outputMode, TimeMode timeMode);

  /** Takes all of one key's rows in a batch, and gives any number. */
  public abstract Iterator<O> handleInputRows(
      K key, Iterator<I> inputRows, TimerValues timerValues);

  /** Hears that a key's timer is due, and gives any number of rows. */
  public Iterator<O> handleExpiredTimer(
      K key, TimerValues timerValues, ExpiredTimerInfo expiredTimerInfo) {
    return Collections.emptyIterator();
  }

  /** Frees what it holds. */
  public void close() {}

  /** Gives it its handle. The engine calls this before {@link #init}. */
  public final void setHandle(StatefulProcessorHandle given) {
    handle = given;
  }

  /** Its state and timers. */
  public final StatefulProcessorHandle getHandle() {
    if (handle == null) {
      throw new IllegalStateException("a processor gets its handle just before `init`");
    }
    return handle;
  }
}
