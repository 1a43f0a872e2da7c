package dev.segue.api;

import java.io.Serializable;
import java.util.Iterator;

/**
 * Gives any number of results for a key's rows of a batch, or for its timeout. Each task works on a
 * serialised copy.
 */
@FunctionalInterface
public interface FlatMapGroupsWithStateFunction<K, V, S, R> extends Serializable {
  /** The key's results. An exception stops the query. */
  Iterator<R> call(K key, Iterator<V> values, GroupState<S> state) throws Exception;
}
