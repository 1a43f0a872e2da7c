package dev.segue.spi.error;

import java.time.Duration;

/**
 * A quota lets a batch through too slowly. The engine gives the batch up and plans smaller ones,
 * until they are quick again. If it cannot, this is an outage.
 */
public final class ThrottledException extends UnavailableException {
  private final double share;
  private final Duration aim;

  /**
   * A batch that was given up.
   *
   * @param share the part of it that would take as long as {@code aim}
   */
  public ThrottledException(String detail, double share, Duration aim) {
    super(detail, null);
    this.share = share;
    this.aim = aim;
  }

  public double share() {
    return share;
  }

  /** How long a batch should take. */
  public Duration aim() {
    return aim;
  }
}
