package dev.segue.api;

import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * A map for each key. Each entry is stored on its own. Iterators give the entries as they were when
 * asked for, in no particular order.
 */
public interface MapState<K, V> {
  /** Whether the current key's map has an entry. */
  boolean exists();

  /** An entry's value, or null if there is none. */
  @Nullable V getValue(K key);

  /** Whether there is an entry. */
  boolean containsKey(K key);

  /** Adds or replaces an entry. */
  void updateValue(K key, V value);

  /** The entries. */
  Iterator<Tuple2<K, V>> iterator();

  /** The entries' keys. */
  Iterator<K> keys();

  /** The entries' values. */
  Iterator<V> values();

  /** Removes an entry, if it is there. */
  void removeKey(K key);

  /** Removes all entries. */
  void clear();
}
