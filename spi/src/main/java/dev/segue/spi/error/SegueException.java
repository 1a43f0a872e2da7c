package dev.segue.spi.error;

import org.jspecify.annotations.Nullable;

/**
 * A failure that is shown to the user as it stands: where, what, and what to do. Further lines
 * start with two spaces. Any other exception is a fault of the engine.
 */
public class SegueException extends RuntimeException {
  private Location location = Location.NOWHERE;
  private String detail;
  private boolean isFatal;

  public SegueException(String detail) {
    this(detail, null);
  }

  public SegueException(String detail, @Nullable Throwable cause) {
    super(cause);
    this.detail = detail;
  }

  /** Places the failure in the job file, unless it has a place already. */
  public final SegueException at(Location where) {
    if (!location.isKnown()) {
      location = where;
    }
    return this;
  }

  /** Names what was being done, such as a step, in front of the detail. */
  public final SegueException within(String subject) {
    detail = subject + ": " + detail;
    return this;
  }

  /** Adds a line of advice or context. */
  public final SegueException withNote(String note) {
    detail = detail + "\n  " + note;
    return this;
  }

  /** Says that no one row is to blame, so that it stops a query even if that keeps failed rows. */
  public final SegueException fatal() {
    isFatal = true;
    return this;
  }

  public final boolean isFatal() {
    return isFatal;
  }

  public final Location location() {
    return location;
  }

  /** The message without its location. */
  public final String detail() {
    return detail;
  }

  @Override
  public final String getMessage() {
    return location.isKnown() ? location + ": " + detail : detail;
  }
}
