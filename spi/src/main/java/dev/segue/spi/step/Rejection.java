package dev.segue.spi.step;

/** Why a step sets a row aside. */
public enum Rejection {
  /** The watermark has closed what the row belongs to. */
  LATE,
  /** The step needs an event time, and the row has none. */
  NO_EVENT_TIME,
  /** An expression or a user's function failed on it. */
  FAILED
}
