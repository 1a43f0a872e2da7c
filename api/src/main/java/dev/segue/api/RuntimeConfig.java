package dev.segue.api;

import dev.segue.job.run.RunOptions;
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
}
