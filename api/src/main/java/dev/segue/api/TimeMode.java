package dev.segue.api;

/** Which time a {@link StatefulProcessor}'s timers follow. */
public enum TimeMode {
  /** It has no timers. */
  NONE,
  /** The clock. Only this mode allows a {@link TTLConfig}. */
  PROCESSING_TIME,
  /** The watermark. Late rows are set aside. */
  EVENT_TIME;

  /** Spark's spelling of {@link #NONE}. */
  public static TimeMode None() {
    return NONE;
  }

  /** Spark's spelling of {@link #PROCESSING_TIME}. */
  public static TimeMode ProcessingTime() {
    return PROCESSING_TIME;
  }

  /** Spark's spelling of {@link #EVENT_TIME}. */
  public static TimeMode EventTime() {
    return EVENT_TIME;
  }
}
