package dev.segue.api;

import java.io.Serializable;
import java.util.Iterator;

/**
 * Gives one result for a key's rows of a batch, or for its timeout. Each task works on a serialised
 * copy.
 */
@FunctionalInterface
public interface MapGroupsWithStateFunction<K, V, S, R> extends Serializable {
  /** The key's result, which is not null. An exception stops the query. */
  R call(K key, Iterator<V> values, GroupState<S> state) throws Exception;
}
