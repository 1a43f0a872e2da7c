package dev.segue.spi.error;

import org.jspecify.annotations.Nullable;

/**
 * A broker or registry did not answer. A running query recovers and tries again for {@code
 * retryFor}.
 */
public sealed class UnavailableException extends SegueException permits ThrottledException {
  public UnavailableException(String detail, @Nullable Throwable cause) {
    super(detail, cause);
    fatal();
  }
}
