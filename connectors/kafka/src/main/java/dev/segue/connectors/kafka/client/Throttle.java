package dev.segue.connectors.kafka.client;

import dev.segue.spi.error.ThrottledException;
import java.time.Duration;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.MetricName;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a quota holds a client back. A throttled client hears nothing for a while, as in an
 * outage.
 */
public final class Throttle {
  private final Supplier<Map<MetricName, ? extends Metric>> metrics;
  private @Nullable Metric longestPause;

  /** Watches a consumer's or a producer's metrics. */
  public Throttle(Supplier<Map<MetricName, ? extends Metric>> metrics) {
    this.metrics = metrics;
  }

  /** Whether a broker has made it wait within about the last minute. */
  public boolean isActive() {
    if (longestPause == null) {
      longestPause =
          metrics.get().values().stream()
              .filter(metric -> metric.metricName().name().endsWith("-throttle-time-max"))
              .findFirst()
              .orElseThrow();
    }
    return longestPause.metricValue() instanceof Double millis && millis > 0;
  }

  /**
   * What a throttled query tells its user.
   *
   * @param doing such as {@code reads of topic `orders`}
   */
  public static String describe(KafkaConnection connection, String doing) {
    return "Kafka at "
        + connection.servers()
        + " is throttling "
        + doing
        + ", since this client is over its quota.";
  }

  /**
   * The error that gives a batch up for a smaller one.
   *
   * @param done the part of the batch that got through in some time
   */
  public static ThrottledException giveUp(
      KafkaConnection connection, String doing, double done, Duration time) {
    Duration aim = connection.patience().dividedBy(2);
    return new ThrottledException(
        describe(connection, doing),
        done * (double) aim.toMillis() / (double) time.toMillis(),
        aim);
  }
}
