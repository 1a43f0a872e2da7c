package dev.segue.spark;

import dev.segue.spi.error.Names;
import dev.segue.spi.error.SegueException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/**
 * Segue's own cluster properties.
 *
 * @param batchRows empty for as many as a local run takes
 * @param keyGroups empty for a number that suits the cores at a query's first start
 * @param executorWait how long the first executor may take to appear
 */
record ClusterOptions(OptionalLong batchRows, OptionalLong keyGroups, Duration executorWait) {
  static final String PREFIX = "segue.";
  static final String EXECUTOR_WAIT = PREFIX + "executorWaitSeconds";
  static final String BATCH_ROWS = PREFIX + "batchRows";
  private static final String KEY_GROUPS = PREFIX + "keyGroups";

  private static final long MOST_KEY_GROUPS = 32_768;
  private static final long DEFAULT_WAIT_SECONDS = 120;

  static ClusterOptions of(Map<String, String> properties) {
    List<String> known = List.of(BATCH_ROWS, KEY_GROUPS, EXECUTOR_WAIT);
    for (String key : properties.keySet()) {
      if (key.startsWith(PREFIX) && !known.contains(key)) {
        throw Names.unknown("property", key, known);
      }
    }
    OptionalLong keyGroups = number(properties, KEY_GROUPS);
    if (keyGroups.orElse(0) > MOST_KEY_GROUPS) {
      throw new SegueException(
          "`"
              + KEY_GROUPS
              + "` is "
              + keyGroups.getAsLong()
              + ", and the limit is "
              + MOST_KEY_GROUPS
              + ".");
    }
    return new ClusterOptions(
        number(properties, BATCH_ROWS),
        keyGroups,
        Duration.ofSeconds(number(properties, EXECUTOR_WAIT).orElse(DEFAULT_WAIT_SECONDS)));
  }

  private static OptionalLong number(Map<String, String> properties, String key) {
    String text = properties.get(key);
    if (text == null) {
      return OptionalLong.empty();
    }
    if (!text.matches("[1-9][0-9]{0,11}")) {
      throw new SegueException(
          "`" + key + "` must be a whole number from 1 to 999999999999, but is `" + text + "`.");
    }
    return OptionalLong.of(Long.parseLong(text));
  }
}
