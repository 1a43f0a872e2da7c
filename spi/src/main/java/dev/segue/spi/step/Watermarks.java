package dev.segue.spi.step;

import dev.segue.spi.text.Timestamps;
import java.io.Serializable;

/**
 * A step's watermarks for one batch, in microseconds. The batch that finishes a query closes
 * through {@link dev.segue.spi.state.KeyValueStore#FINISH}.
 *
 * @param late the previous batch's: what that closed is late
 * @param closing this batch's: what it reaches is closed at the end
 */
public record Watermarks(long late, long closing) implements Serializable {
  /** Stands where there is no watermark yet. */
  public static final long NO_TIME = Long.MIN_VALUE;

  public static final Watermarks NONE = new Watermarks(NO_TIME, NO_TIME);

  /** The message for rows that are late. */
  public String whyLate() {
    return "the watermark had reached " + Timestamps.formatIso(late);
  }
}
