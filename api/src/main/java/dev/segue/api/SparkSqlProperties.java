package dev.segue.api;

import java.util.Locale;
import java.util.Set;

/** Checks that the Spark SQL settings which a ported program sets are safe to ignore. */
final class SparkSqlProperties {
  private static final Set<String> UTC = Set.of("utc", "etc/utc", "gmt", "z", "+00:00");

  private SparkSqlProperties() {}

  /** Refuses a setting, with what takes its place, unless it asks for what Segue always does. */
  static void requireHarmless(String key, String value) {
    String lower = value.toLowerCase(Locale.ROOT);
    String advice =
        switch (key) {
          case "spark.sql.session.timeZone" ->
              UTC.contains(lower)
                  ? null
                  : "Expressions work in UTC. Use `from_utc_timestamp`, or a source's `timeZone`.";
          case "spark.sql.ansi.enabled" ->
              lower.equals("true")
                  ? null
                  : "ANSI mode is always on. `try_cast` and the other `try_` forms give null.";
          case "spark.sql.streaming.checkpointLocation" ->
              "Give each writer the option `checkpointLocation`.";
          case "spark.sql.streaming.stateStore.providerClass" -> "Use `stateStore`.";
          case "spark.sql.shuffle.partitions" -> "Leave it out; `threads` sets the parallelism.";
          default -> "Leave it out.";
        };
    if (advice != null) {
      throw new AnalysisException(
          "config: `" + key + "` would have no effect, since Spark SQL does not run. " + advice);
    }
  }
}
