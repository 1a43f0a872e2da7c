package dev.segue.api;

import java.io.Serializable;
import java.time.Duration;

/**
 * How long a value, a list's element or a map's entry lives after it was last written.
 *
 * @param ttlDuration by the clock; zero for no limit
 */
public record TTLConfig(Duration ttlDuration) implements Serializable {
  /** Refuses a negative duration. */
  public TTLConfig {
    if (ttlDuration.isNegative()) {
      throw new IllegalArgumentException(
          "a time to live cannot be negative, but is " + ttlDuration);
    }
  }

  /** No limit. */
  public static TTLConfig NONE() {
    return new TTLConfig(Duration.ZERO);
  }

  /** The same as the constructor. */
  public static TTLConfig apply(Duration ttlDuration) {
    return new TTLConfig(ttlDuration);
  }
}
