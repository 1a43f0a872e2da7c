package dev.segue.api;

import dev.segue.spi.error.SegueException;

/** A running query failed. If a user's code threw, that exception is among the causes. */
public final class StreamingQueryException extends RuntimeException {
  StreamingQueryException(SegueException failure) {
    super(failure.getMessage(), failure);
  }

  private StreamingQueryException(InterruptedException cause) {
    super("interrupted while waiting for a query", cause);
  }

  /** Ends a wait, and leaves the thread interrupted. */
  static StreamingQueryException interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return new StreamingQueryException(cause);
  }
}
