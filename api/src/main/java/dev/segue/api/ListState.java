package dev.segue.api;

import java.util.Iterator;

/** A list for each key. Appending costs the same however long the list is. */
public interface ListState<S> {
  /** Whether the current key's list has an element. */
  boolean exists();

  /** The elements as they are now, oldest first. */
  Iterator<S> get();

  /** Replaces all elements. */
  void put(S[] values);

  /** Adds an element at the end. */
  void appendValue(S value);

  /** Adds elements at the end. */
  void appendList(S[] values);

  /** Removes all elements. */
  void clear();
}
