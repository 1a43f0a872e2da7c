package dev.segue.api;

import java.util.Iterator;

/**
 * A {@link StatefulProcessor}'s way to its state and timers. State is declared in {@code init}.
 * Timers belong to the key that is being handled.
 */
public interface StatefulProcessorHandle {
  /** Declares a value for each key. */
  <T> ValueState<T> getValueState(String name, Encoder<T> encoder, TTLConfig ttl);

  /** Declares a list for each key. */
  <T> ListState<T> getListState(String name, Encoder<T> encoder, TTLConfig ttl);

  /** Declares a map for each key. */
  <K, V> MapState<K, V> getMapState(
      String name, Encoder<K> keyEncoder, Encoder<V> valueEncoder, TTLConfig ttl);

  /** Deletes, for all keys, state that an earlier run declared and this one does not. */
  void deleteIfExists(String name);

  /** Sets a timer, in milliseconds since 1970. Setting the same one twice sets one. */
  void registerTimer(long expiryTimestampMs);

  /** Takes a timer back, if it is set. */
  void deleteTimer(long expiryTimestampMs);

  /** The key's timers, earliest first. Each is a Long, which Spark shows to Java as an Object. */
  Iterator<Object> listTimers();
}
