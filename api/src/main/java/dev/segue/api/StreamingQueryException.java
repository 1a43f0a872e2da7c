package dev.segue.api;

import dev.segue.spi.error.SegueException;

/** A running query failed. If a user's code threw, that exception is its cause. */
public final class StreamingQueryException extends RuntimeException {
  StreamingQueryException(SegueException failure) {
    super(failure.getMessage(), causeOf(failure));
  }

  private StreamingQueryException(InterruptedException cause) {
    super("interrupted while waiting for a query", cause);
  }

  /** Ends a wait, and leaves the thread interrupted. */
  static StreamingQueryException interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return new StreamingQueryException(cause);
  }

  /**
   * The engine's own exceptions only add to the message, so the first that is not one is the cause.
   */
  private static Throwable causeOf(SegueException failure) {
    Throwable cause = failure;
    while (cause instanceof SegueException) {
      cause = cause.getCause();
    }
    return cause == null ? failure : cause;
  }
}
