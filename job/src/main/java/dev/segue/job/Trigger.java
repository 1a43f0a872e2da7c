package dev.segue.job;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Durations;
import java.time.Duration;

/** When batches run: a job's {@code trigger}. */
public sealed interface Trigger {
  /** Back to back under a backlog; else at once, or every ten seconds for a file sink. */
  record Automatic() implements Trigger {}

  /** Back to back through what is there at the start; then the query stops. */
  record AvailableNow() implements Trigger {}

  /** With at least this long between the starts of two batches. */
  record Every(Duration interval) implements Trigger {}

  /** Reads {@code availableNow} or a duration. */
  static Trigger parse(String text) {
    if (text.equalsIgnoreCase("availableNow")) {
      return new AvailableNow();
    }
    try {
      return new Every(Durations.parse(text));
    } catch (IllegalArgumentException e) {
      throw new SegueException(
          "expected `availableNow` or a duration such as 10s, but found `" + text + "`", e);
    }
  }
}
