package dev.segue.api;

/** The timer that fires. */
public interface ExpiredTimerInfo {
  /** The time that it was set for, in milliseconds since 1970. */
  long getExpiryTimeInMs();
}
