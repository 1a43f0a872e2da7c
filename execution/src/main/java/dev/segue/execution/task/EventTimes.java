package dev.segue.execution.task;

import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Origin;
import dev.segue.spi.vector.Vector;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a batch showed of one watermark's event times, in microseconds. */
public final class EventTimes implements Serializable {
  private final Map<String, Long> greatestByLane = new HashMap<>();
  private long least = Long.MAX_VALUE;
  private long greatest = Long.MIN_VALUE;
  private double sum;
  private long count;
  private long ahead;

  /** How a lane of a source is known among those of all sources. */
  public static String laneKey(String source, String lane) {
    return source + ": " + lane;
  }

  public Map<String, Long> greatestByLane() {
    return greatestByLane;
  }

  public long least() {
    return least;
  }

  /** {@code Long.MIN_VALUE} if there was none. */
  public long greatest() {
    return greatest;
  }

  public long mean() {
    return Math.max(least, Math.min(greatest, (long) (sum / count)));
  }

  public long count() {
    return count;
  }

  /** How many rows were stamped too far ahead to count. */
  public long ahead() {
    return ahead;
  }

  /** Counts the times up to a limit, and the number beyond it. */
  public void add(Vector times, @Nullable Origin origin, long limit) {
    if (!(times instanceof LongVector longs)) {
      return;
    }
    long[] values = longs.values();
    boolean[] nulls = times.nulls();
    long low = least;
    long high = Long.MIN_VALUE;
    long sumMillis = 0;
    int counted = 0;
    for (int row = 0; row < times.size(); row++) {
      long time = values[row];
      if (nulls != null && nulls[row]) {
        continue;
      }
      if (time > limit) {
        ahead++;
        continue;
      }
      low = Math.min(low, time);
      high = Math.max(high, time);
      sumMillis += time / 1000;
      counted++;
    }
    least = low;
    greatest = Math.max(greatest, high);
    sum += sumMillis * 1000.0;
    count += counted;
    if (origin != null && counted > 0) {
      greatestByLane.merge(laneKey(origin.source(), origin.lane()), high, Math::max);
    }
  }

  /** Adds only the greatest time of each lane. */
  public void addLanes(EventTimes other) {
    other.greatestByLane.forEach((lane, time) -> greatestByLane.merge(lane, time, Math::max));
  }

  /** Adds what another task, or another watermark, saw. */
  public void addAll(EventTimes other) {
    addLanes(other);
    least = Math.min(least, other.least);
    greatest = Math.max(greatest, other.greatest);
    sum += other.sum;
    count += other.count;
    ahead += other.ahead;
  }
}
