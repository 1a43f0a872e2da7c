package dev.segue.api;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Tells the properties of a ported program that are safe to accept from those that could change a
 * result.
 */
final class SparkProperties {
  static final String CHECKPOINTS = "spark.sql.streaming.checkpointLocation";
  static final String STATE_STORE = "spark.sql.streaming.stateStore.providerClass";

  static final String WAREHOUSE = "spark.sql.warehouse.dir";
  static final String STOP_TIMEOUT = "spark.sql.streaming.stopTimeout";

  private static final Set<String> UTC = Set.of("utc", "etc/utc", "gmt", "z", "+00:00");

  /**
   * How the keys start, after {@code spark.}, that only set Spark's resources, speed or monitoring.
   */
  private static final List<String> TUNING =
      List.of(
          "cores.max",
          "default.parallelism",
          "driver.",
          "dynamicAllocation.",
          "eventLog.",
          "executor.",
          "io.compression.",
          "jars",
          "kryo",
          "local.dir",
          "locality.",
          "log.level",
          "memory.",
          "metrics.",
          "network.",
          "scheduler.",
          "serializer",
          "shuffle.",
          "streaming.",
          "task.",
          "testing.memory",
          "ui.",
          "sql.adaptive.",
          "sql.autoBroadcastJoinThreshold",
          "sql.broadcastTimeout",
          "sql.codegen.",
          "sql.debug.",
          "sql.execution.arrow.",
          "sql.files.maxPartitionBytes",
          "sql.shuffle.partitions",
          "sql.ui.",
          "sql.streaming.forceDeleteTempCheckpointLocation",
          "sql.streaming.metricsEnabled",
          "sql.streaming.minBatchesToRetain",
          "sql.streaming.pollingDelay",
          "sql.streaming.sessionWindow.merge.sessions.in.local.partition",
          "sql.streaming.stateStore.",
          "sql.streaming.ui.");

  private SparkProperties() {}

  static boolean isTuning(String key) {
    return TUNING.stream().anyMatch(start -> key.startsWith("spark." + start));
  }

  /**
   * Refuses a property, with what takes its place, unless it is honoured, asks for what Segue
   * always does, or only tunes Spark.
   */
  static void requireHarmless(String key, String value) {
    String lower = value.toLowerCase(Locale.ROOT);
    String advice =
        switch (key) {
          case CHECKPOINTS, WAREHOUSE, STOP_TIMEOUT, "spark.sql.streaming.schemaInference" -> null;
          case "spark.sql.streaming.multipleWatermarkPolicy" ->
              lower.equals("min")
                  ? null
                  : "A step waits for its slowest input. Give a quiet one `idleAfter`.";
          case "spark.sql.session.timeZone" ->
              UTC.contains(lower)
                  ? null
                  : "Expressions work in UTC. Use `from_utc_timestamp`, or a source's `timeZone`.";
          case "spark.sql.ansi.enabled" ->
              lower.equals("true")
                  ? null
                  : "ANSI mode is always on. `try_cast` and the other `try_` forms give null.";
          default -> isTuning(key) ? null : "Leave it out.";
        };
    if (advice != null) {
      throw new AnalysisException(
          "config: `" + key + "` would have no effect, since Spark SQL does not run. " + advice);
    }
  }

  /** Whether a writer's option only moves Spark's commits into the background. */
  static boolean isTuningOption(String key) {
    return Stream.of("asyncProgressTrackingEnabled", "asyncProgressTrackingCheckpointIntervalMs")
        .anyMatch(key::equalsIgnoreCase);
  }
}
