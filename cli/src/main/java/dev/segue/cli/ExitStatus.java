package dev.segue.cli;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.error.UnavailableException;
import java.util.Optional;

/** How the command ends. */
final class ExitStatus {
  /** Done, or stopped cleanly. */
  static final int DONE = 0;

  /** A failure while running. */
  static final int FAILED = 1;

  /** Refused before any batch. */
  static final int REFUSED = 2;

  /** A broker or store did not answer, so a supervisor may try again. It is {@code EX_TEMPFAIL}. */
  static final int UNAVAILABLE = 75;

  /** Ended at once by a second signal. */
  static final int INTERRUPTED = 130;

  private ExitStatus() {}

  /** The status for a failure, given the one for any but an outage. */
  static int of(Throwable failure, int otherwise) {
    return FailurePrinter.causes(failure).anyMatch(UnavailableException.class::isInstance)
        ? UNAVAILABLE
        : otherwise;
  }

  /** The status at the end of a run. */
  static int of(Optional<SegueException> failure) {
    return failure.map(cause -> of(cause, FAILED)).orElse(DONE);
  }
}
