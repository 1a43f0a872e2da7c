package dev.segue.api;

import dev.segue.spi.option.Node;
import java.time.Duration;

/**
 * A watermark's delay and guards. It is immutable. Text is a duration such as {@code 10 minutes},
 * and a Column is a variable.
 */
public final class Watermark {
  private static final Watermark EMPTY = new Watermark(Node.Entries.EMPTY);

  private final Node.Entries properties;

  private Watermark(Node.Entries properties) {
    this.properties = properties;
  }

  /** A watermark that stays this far behind the greatest event time. */
  public static Watermark delay(String delay) {
    return EMPTY.with("delay", delay);
  }

  /** As {@link #delay(String)}. */
  public static Watermark delay(Duration delay) {
    return EMPTY.with("delay", delay);
  }

  /** As {@link #delay(String)}. */
  public static Watermark delay(Column delay) {
    return EMPTY.with("delay", delay);
  }

  /**
   * Whether it waits for data that the active child is known to have waiting; by default it does.
   */
  public Watermark hold(boolean hold) {
    return with("hold", hold);
  }

  /** As {@link #hold(boolean)}. */
  public Watermark hold(Column hold) {
    return with("hold", hold);
  }

  /** A row stamped further than this past the clock does not move it; by default ten minutes. */
  public Watermark maxAhead(String most) {
    return with("maxAhead", most);
  }

  /** As {@link #maxAhead(String)}. */
  public Watermark maxAhead(Duration most) {
    return with("maxAhead", most);
  }

  /** As {@link #maxAhead(String)}. */
  public Watermark maxAhead(Column most) {
    return with("maxAhead", most);
  }

  /** Replaces the delay until the final child has first caught up. */
  public Watermark backfillDelay(String delay) {
    return with("backfillDelay", delay);
  }

  /** As {@link #backfillDelay(String)}. */
  public Watermark backfillDelay(Duration delay) {
    return with("backfillDelay", delay);
  }

  /** As {@link #backfillDelay(String)}. */
  public Watermark backfillDelay(Column delay) {
    return with("backfillDelay", delay);
  }

  /** After this long with no data, it advances with the clock. */
  public Watermark idleAfter(String quiet) {
    return with("idleAfter", quiet);
  }

  /** As {@link #idleAfter(String)}. */
  public Watermark idleAfter(Duration quiet) {
    return with("idleAfter", quiet);
  }

  /** As {@link #idleAfter(String)}. */
  public Watermark idleAfter(Column quiet) {
    return with("idleAfter", quiet);
  }

  Node.Entries properties() {
    return properties;
  }

  private Watermark with(String key, Object value) {
    return new Watermark(properties.with(key, PropertyTrees.option(value)));
  }
}
