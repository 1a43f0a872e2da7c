package dev.segue.api;

import dev.segue.spi.option.Durations;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * When batches run. Children before the final one are drained back to back, whatever the trigger.
 */
public final class Trigger {
  private final String text;

  private Trigger(String text) {
    this.text = text;
  }

  /** Works through what is there at the start, and then stops. */
  public static Trigger availableNow() {
    return new Trigger("availableNow");
  }

  /**
   * As {@link #availableNow}, and then closes every window and marks the checkpoint finished, so
   * that no later run adds to it.
   */
  public static Trigger finish() {
    return new Trigger(QueryOptions.FINISH);
  }

  /** Leaves at least this long between the starts of two batches. */
  public static Trigger processingTime(Duration interval) {
    if (interval.isNegative()) {
      throw new AnalysisException("trigger: the interval must not be negative, but is " + interval);
    }
    return new Trigger(Durations.format(interval));
  }

  /** As {@link #processingTime(Duration)}, such as {@code 10 seconds}. */
  public static Trigger processingTime(String interval) {
    return processingTime(
        AnalysisException.translating(
            () -> NodeReader.read(Node.scalar(interval), Duration.class)));
  }

  /** As {@link #processingTime(Duration)}. */
  public static Trigger processingTime(long millis) {
    return processingTime(Duration.ofMillis(millis));
  }

  /** As {@link #processingTime(Duration)}. */
  public static Trigger processingTime(long interval, TimeUnit unit) {
    return processingTime(Duration.of(interval, unit.toChronoUnit()));
  }

  /** Spark's spelling of {@link #availableNow}. */
  public static Trigger AvailableNow() {
    return availableNow();
  }

  /** Spark's older name for {@link #availableNow}. It may take several batches. */
  public static Trigger Once() {
    return availableNow();
  }

  /**
   * Spark's continuous processing, which here is batches with no pause between them. Each is
   * committed, whatever the interval.
   */
  public static Trigger Continuous(String interval) {
    AnalysisException.translating(() -> NodeReader.read(Node.scalar(interval), Duration.class));
    return processingTime(Duration.ZERO);
  }

  /** As {@link #Continuous(String)}. */
  public static Trigger Continuous(long millis) {
    return Continuous(millis, TimeUnit.MILLISECONDS);
  }

  /** As {@link #Continuous(String)}. */
  public static Trigger Continuous(long interval, TimeUnit unit) {
    return Continuous(processingTime(interval, unit).text);
  }

  /** Spark's spelling of {@link #processingTime(String)}. */
  public static Trigger ProcessingTime(String interval) {
    return processingTime(interval);
  }

  /** Spark's spelling of {@link #processingTime(long)}. */
  public static Trigger ProcessingTime(long millis) {
    return processingTime(millis);
  }

  /** Spark's spelling of {@link #processingTime(long, TimeUnit)}. */
  public static Trigger ProcessingTime(long interval, TimeUnit unit) {
    return processingTime(interval, unit);
  }

  /** The trigger as the writer's option {@code trigger} spells it. */
  @Override
  public String toString() {
    return text;
  }
}
