package dev.segue.checkpoint.record;

import dev.segue.spi.step.Watermarks;
import dev.segue.spi.vector.Values;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The watermarks, in microseconds since 1970; {@link Watermarks#NO_TIME} where there is none yet.
 *
 * @param least the least of them
 * @param steps by each {@code watermark} step's owner, and its rank there
 */
public record WatermarkRecord(long least, Map<String, Seen> steps) {
  public static final WatermarkRecord NONE = new WatermarkRecord(Watermarks.NO_TIME, Map.of());

  /**
   * One step's.
   *
   * @param reached the least that the next batch closes with
   * @param greatest the greatest event time of all
   * @param lanes that of each partition that has a backlog
   */
  public record Seen(long reached, long greatest, Map<String, Long> lanes) {
    public static final Seen NOTHING = new Seen(Watermarks.NO_TIME, Watermarks.NO_TIME, Map.of());
  }

  public static @Nullable Instant instant(long micros) {
    return micros == Watermarks.NO_TIME ? null : Values.instant(micros);
  }
}
