package dev.segue.sources.rate;

import java.io.Serializable;

/** Computes when each value is due, at an even rate from a first value and time. */
record Schedule(long firstValue, long startMillis, long rowsPerSecond) implements Serializable {
  static final int SECOND_MILLIS = 1000;

  long millisOf(long value) {
    return startMillis + (value - firstValue) * SECOND_MILLIS / rowsPerSecond;
  }

  /** The first value that is not yet out. As in Spark, a second's rows come when it is over. */
  long endAt(long millis) {
    return firstValue + Math.max(0, millis - startMillis) / SECOND_MILLIS * rowsPerSecond;
  }
}
