package dev.segue.api;

import org.jspecify.annotations.Nullable;

/** One value for each key. It is stored as a copy, so call {@link #update} after changing it. */
public interface ValueState<S> {
  /** Whether the current key has a value. */
  boolean exists();

  /** The value, or null if there is none. */
  @Nullable S get();

  /** Sets the value. */
  void update(S value);

  /** Removes the value. */
  void clear();
}
