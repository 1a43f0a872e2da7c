package dev.segue.api;

/** Which time a {@link GroupState}'s timeout follows. */
public enum GroupStateTimeout {
  /** It has none. */
  NONE,
  /** The clock. */
  PROCESSING_TIME,
  /** The watermark. Late rows are set aside. */
  EVENT_TIME;

  /** Spark's spelling of {@link #NONE}. */
  public static GroupStateTimeout NoTimeout() {
    return NONE;
  }

  /** Spark's spelling of {@link #PROCESSING_TIME}. */
  public static GroupStateTimeout ProcessingTimeTimeout() {
    return PROCESSING_TIME;
  }

  /** Spark's spelling of {@link #EVENT_TIME}. */
  public static GroupStateTimeout EventTimeTimeout() {
    return EVENT_TIME;
  }
}
