package dev.segue.api.sql;

/**
 * {@link dev.segue.api.StreamingQuery#stop} has waited for {@code spark.sql.streaming.stopTimeout},
 * and the query is still stopping. Unlike Java's exception of this name it is unchecked, so a
 * program may catch it around any call, and need not.
 */
public final class TimeoutException extends RuntimeException {
  /** Makes one with a message. */
  public TimeoutException(String message) {
    super(message);
  }
}
