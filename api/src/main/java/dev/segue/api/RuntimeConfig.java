package dev.segue.api;

import dev.segue.job.run.RunOptions;
import dev.segue.spi.option.Durations;
import java.time.Duration;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A session's properties under Spark SQL's names, for queries that start from now on. One that
 * could change a result is refused.
 */
public final class RuntimeConfig {
  private final Map<String, String> properties = new ConcurrentHashMap<>();

  RuntimeConfig() {}

  /** Sets a property. */
  public void set(String key, Object value) {
    SparkProperties.requireHarmless(key, value.toString());
    if (key.equals(SparkProperties.STOP_TIMEOUT)) {
      timeoutOf(value.toString());
    }
    properties.put(key, value.toString());
  }

  /** A property that was set, or a {@link NoSuchElementException}. */
  public String get(String key) {
    String value = properties.get(key);
    if (value == null) {
      throw new NoSuchElementException("`" + key + "` is not set");
    }
    return value;
  }

  /** A property that was set, or else a default. */
  public String get(String key, String otherwise) {
    return properties.getOrDefault(key, otherwise);
  }

  RuntimeConfig copy() {
    RuntimeConfig copy = new RuntimeConfig();
    copy.properties.putAll(properties);
    return copy;
  }

  /** As in Spark, only a query with a name finds its folder again. */
  @Nullable String checkpointOf(@Nullable String queryName) {
    String root = properties.get(SparkProperties.CHECKPOINTS);
    return root == null
        ? null
        : root.replaceFirst("/*$", "/")
            + (queryName == null ? UUID.randomUUID().toString() : queryName);
  }

  Optional<RunOptions.StateBackend> stateStore() {
    return Optional.ofNullable(properties.get(SparkProperties.STATE_STORE))
        .map(
            provider ->
                provider.contains("RocksDB")
                    ? RunOptions.StateBackend.ROCKSDB
                    : RunOptions.StateBackend.MEMORY);
  }

  String warehouse() {
    return get(SparkProperties.WAREHOUSE, "spark-warehouse");
  }

  /** Empty if there is no limit. */
  Optional<Duration> stopTimeout() {
    return timeoutOf(get(SparkProperties.STOP_TIMEOUT, "0"));
  }

  /** As in Spark, a bare number is milliseconds, and zero or less is no limit. */
  private static Optional<Duration> timeoutOf(String text) {
    try {
      Duration timeout =
          text.matches("-?\\d+") ? Duration.ofMillis(Long.parseLong(text)) : Durations.parse(text);
      return Optional.of(timeout).filter(given -> given.compareTo(Duration.ZERO) > 0);
    } catch (IllegalArgumentException e) {
      throw new AnalysisException(
          "config: `"
              + SparkProperties.STOP_TIMEOUT
              + "` must be a duration, such as `30s`, but is `"
              + text
              + "`");
    }
  }
}
