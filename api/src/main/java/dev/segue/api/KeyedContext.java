package dev.segue.api;

import java.time.Instant;

/**
 * A {@link KeyedOperator}'s way to its state and timers. State is declared in {@code init}.
 * Everything else concerns the key whose row or timer is being handled.
 */
public interface KeyedContext {
  /** Declares a value for each key. */
  <T> ValueState<T> valueState(String name, Encoder<T> encoder);

  /** Declares a list for each key. */
  <T> ListState<T> listState(String name, Encoder<T> encoder);

  /** Declares a map for each key. */
  <K, V> MapState<K, V> mapState(String name, Encoder<K> keyEncoder, Encoder<V> valueEncoder);

  /** Deletes, for all keys, state that an earlier run declared and this one does not. */
  void deleteIfExists(String name);

  /** The key, with a column for each of {@code groupBy}. */
  Row key();

  /** The clock when the batch began. */
  Instant now();

  /** Sets a timer in event time. Setting the same one twice sets one. */
  void setTimer(Instant time);

  /** Takes an event-time timer back, if it is set. */
  void deleteTimer(Instant time);

  /** Sets a timer by the clock. Setting the same one twice sets one. */
  void setClockTimer(Instant time);

  /** Takes a clock timer back, if it is set. */
  void deleteClockTimer(Instant time);

  /** Takes back the key's timers of both kinds. */
  void clearTimers();
}
