package dev.segue.integration.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.job.run.Progress;
import dev.segue.job.run.RunOptions;
import dev.segue.job.run.TestHooks;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Clicks come every second and orders every ten, so a batch of orders spans ten batches of clicks.
 */
class AlignmentTest {
  private static final int CLICKS = 40_000;
  private static final int BATCH = 2000;
  private static final String JOIN =
      """
      streams:
        orders:
          %1$s: {path: orders.%1$s, schema: "visitor bigint, ordered timestamp", maxRowsPerTrigger: %2$s}
          steps: [{watermark: {column: ordered, delay: 5 seconds}}]
      from:
        %1$s: {path: clicks.%1$s, schema: "visitor bigint, clicked timestamp", maxRowsPerTrigger: %2$s}
      steps:
        - watermark: {column: clicked, delay: 5 seconds}
        - join:
            with: {stream: orders}
            keys: [visitor]
            condition: ordered between clicked and clicked + interval 1 minute
            how: left
      to: {parquet: {path: out}}
      """;

  @TempDir Path folder;
  private final List<Progress> batches = new CopyOnWriteArrayList<>();

  @ParameterizedTest
  @CsvSource({"parquet, true", "json, true", "parquet, n not between 5000 and 30000"})
  void aSparseSideKeepsPaceSoStateStaysNearOneBatch(String format, String hasOrder)
      throws Exception {
    sql(
        copy("clicked", "true", "clicks." + format),
        copy("ordered", "n % 10 = 0 and " + hasOrder, "orders." + format));
    run(JOIN.formatted(format, BATCH));

    assertThat(peakState()).isBetween((long) BATCH, BATCH * 4L / 3);
    String expected =
        "select visitor, clicked::timestamp, ordered::timestamp from (select c.*, ordered from '%1$s/clicks.%2$s' c left join '%1$s/orders.%2$s' o on c.visitor = o.visitor and ordered::timestamp between clicked::timestamp and clicked::timestamp + interval 1 minute)"
            .formatted(folder, format);
    String found =
        "select visitor, clicked::timestamp, ordered::timestamp from '"
            + folder
            + "/out/*.parquet'";
    assertThat(
            sql(
                "select count(*) from ((%1$s except all %2$s) union all (%2$s except all %1$s))"
                    .formatted(expected, found)))
        .isZero();
  }

  @Test
  void theMembersOfAUnionKeepPaceToo() throws Exception {
    sql(copy("ts", "true", "dense.parquet"), copy("ts", "n % 10 = 0", "sparse.parquet"));
    run(
        """
        from:
          union:
            - parquet: {path: dense.parquet, maxRowsPerTrigger: %1$s}
            - parquet: {path: sparse.parquet, maxRowsPerTrigger: %1$s}
        steps:
          - watermark: {column: ts, delay: 5 seconds}
          - aggregate: {groupBy: [ts], compute: {n: count(*)}}
        to: {parquet: {path: out}}
        """
            .formatted(BATCH));

    assertThat(peakState()).isBetween((long) BATCH, BATCH * 4L / 3);
    assertThat(sql("select sum(n) from '" + folder + "/out/*.parquet'"))
        .isEqualTo(CLICKS + CLICKS / 10);
  }

  private long peakState() {
    return batches.stream()
        .mapToLong(batch -> batch.stateOperators().get(0).numRowsTotal())
        .max()
        .orElseThrow();
  }

  private void run(String job) throws Exception {
    new JobFolder(folder).run(job, RunOptions.builder().finish(true), TestHooks.NONE, batches::add);
  }

  private String copy(String time, String condition, String file) {
    return "copy (select n // 7 %% 5 as visitor, timestamp '2025-01-01' + to_seconds(n) as %s from range(%s) t(n) where %s) to '%s'"
        .formatted(time, CLICKS, condition, folder.resolve(file));
  }

  /** Runs statements in DuckDB, and gives the last one's number. */
  private static long sql(String... statements) throws SQLException {
    long number = 0;
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duck.createStatement()) {
      for (String sql : statements) {
        if (statement.execute(sql)) {
          try (ResultSet result = statement.getResultSet()) {
            number = result.next() ? result.getLong(1) : 0;
          }
        }
      }
    }
    return number;
  }
}
