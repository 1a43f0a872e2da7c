package dev.segue.api;

import dev.segue.spi.option.Durations;
import java.util.Optional;

/**
 * One key's state in {@link KeyValueGroupedDataset#mapGroupsWithState} and {@link
 * KeyValueGroupedDataset#flatMapGroupsWithState}. Each call of the function starts with no timeout,
 * so set it again each time.
 *
 * @param <S> the state
 */
public interface GroupState<S> {
  /** Whether the key has state. */
  boolean exists();

  /** The state, or a {@link java.util.NoSuchElementException}. */
  S get();

  /** The state, if there is any. */
  Optional<S> getOption();

  /** Sets the state, which is not null. */
  void update(S state);

  /** Removes the state. */
  void remove();

  /** Whether this call is for a timeout, and so has no rows. */
  boolean hasTimedOut();

  /**
   * Asks for a call once the clock has moved on by this much. It needs {@link
   * GroupStateTimeout#PROCESSING_TIME}.
   */
  void setTimeoutDuration(long millis);

  /** As {@link #setTimeoutDuration(long)}, such as {@code 10 minutes}. */
  default void setTimeoutDuration(String duration) {
    setTimeoutDuration(millisOf(duration));
  }

  /**
   * Asks for a call once the watermark has passed a time, which it has not yet. It needs {@link
   * GroupStateTimeout#EVENT_TIME}.
   */
  void setTimeoutTimestamp(long millis);

  /** As {@link #setTimeoutTimestamp(long)}, a while later, such as {@code 10 minutes}. */
  default void setTimeoutTimestamp(long millis, String later) {
    setTimeoutTimestamp(Math.addExact(millis, millisOf(later)));
  }

  /** As {@link #setTimeoutTimestamp(long)}. */
  default void setTimeoutTimestamp(java.sql.Date time) {
    setTimeoutTimestamp(time, "0 seconds");
  }

  /** As {@link #setTimeoutTimestamp(long, String)}. */
  @SuppressWarnings("JavaUtilDate")
  default void setTimeoutTimestamp(java.sql.Date time, String later) {
    setTimeoutTimestamp(time.getTime(), later);
  }

  /** As {@link TimerValues#getCurrentWatermarkInMs}. */
  long getCurrentWatermarkMs();

  /** The clock when the batch began, in milliseconds since 1970. */
  long getCurrentProcessingTimeMs();

  private static long millisOf(String duration) {
    return Durations.parse(duration).toMillis();
  }
}
