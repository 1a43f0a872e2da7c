package dev.segue.integration.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.execution.query.MicroBatchEngine;
import dev.segue.job.run.QueryStatus;
import dev.segue.job.run.RunOptions;
import dev.segue.job.run.TestHooks;
import dev.segue.testkit.KafkaBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Orders come every ten seconds for a day, and every tenth is paid. */
class StreamJoinSeamTest {
  @RegisterExtension static final KafkaBroker KAFKA = KafkaBroker.shared();

  private static final int ORDERS = 8640;
  private static final int BATCH = 500;

  @TempDir Path folder;
  private final String orders = KAFKA.createTopic("orders", 3);
  private final String payments = KAFKA.createTopic("payments", 2);

  @Test
  void eachSideCrossesItsOwnSeamAndAKillAtEitherChangesNoRow() throws Exception {
    // The histories end after five hours and after fourteen. Each topic starts an hour earlier.
    write(orders, "orders", 1, 0, 1800, 1440);
    write(payments, "payments", 10, 600, 5040, 4680);
    Path job = job(true);

    for (SeamRun.Moment moment : List.of(SeamRun.Moment.SEAM, SeamRun.Moment.SECOND_SEAM)) {
      try (JavaProcess run =
          new JavaProcess(folder, SeamRun.class, job.toString(), moment.name())) {
        run.expect(CrashingRun.HALTED);
      }
      QueryStatus status =
          new MicroBatchEngine()
              .checkpoint(
                  folder.resolve("checkpoint").toString(), Map.of(), RunOptions.builder().build())
              .status();
      assertThat(status.seams()).hasSize(moment == SeamRun.Moment.SEAM ? 1 : 2);
    }
    SeamRun.run(job, RunOptions.builder().finish(true), TestHooks.NONE);

    requireDuckDbsAnswer();
  }

  @Test
  void aSparseTopicKeepsPaceWithADenseOne() throws Exception {
    write(orders, "orders", 1, 0, 0, 0);
    write(payments, "payments", 10, 600, 0, 0);
    try (JavaProcess run =
        JavaProcess.segue(
            folder, "run", job(false).toString(), "--finish", "--progress", "progress.json")) {
      run.expect(0);
    }

    // Unaligned, all 864 payments would wait in state beside a batch of orders.
    assertThat(
            ask(
                "select max(stateOperators[1].numRowsTotal) from '%s/progress.json'"
                    .formatted(folder)))
        .isLessThan(BATCH + 400);
    requireDuckDbsAnswer();
  }

  @Test
  void recordsThatExpireWhileTheirTopicWaitsStopTheQuery() throws Exception {
    write(orders, "orders", 1, 0, 0, 0);
    write(payments, "payments", 10, 600, 0, 0);
    Path job = job(false);
    SeamRun.run(job, RunOptions.builder().maxBatches(4), TestHooks.NONE);
    KAFKA.deleteRecordsBefore(payments, 0, 400);

    assertThatThrownBy(() -> SeamRun.run(job, RunOptions.builder(), TestHooks.NONE))
        .hasMessageContainingAll(payments, "partition 0", "to 399");
  }

  /**
   * Writes every so-manyth id: to a file of all, to the history before one id, and to the topic
   * from another.
   */
  private void write(
      String topic, String name, int every, int lagSeconds, int historyEnd, int topicStart)
      throws IOException {
    List<Integer> ids = IntStream.range(0, ORDERS).filter(id -> id % every == 0).boxed().toList();
    IntToLongFunction second = id -> id * 10L + (lagSeconds == 0 ? 0 : id * 7L % lagSeconds);
    Files.write(
        folder.resolve("all-" + name + ".json"),
        ids.stream().map(id -> Events.json(id, second.applyAsLong(id))).toList());
    Files.write(
        folder.resolve(name + ".json"),
        ids.stream()
            .filter(id -> id < historyEnd)
            .map(id -> Events.json(id, second.applyAsLong(id)))
            .toList());
    KAFKA.send(
        ids.stream()
            .filter(id -> id >= topicStart)
            .map(id -> Events.at(topic, id / every % 2, id, second.applyAsLong(id)))
            .toList());
  }

  private Path job(boolean hasHistory) throws IOException {
    return Files.writeString(
        folder.resolve("job.yaml"),
        """
        streams:
          payments:
            %s
            steps:
              - watermark: {column: ts, delay: 10 minutes}
              - rename: {ts: paid}
        from:
          %s
        steps:
          - watermark: {column: ts, delay: 1 minute}
          - join:
              with: {stream: payments}
              keys: [id]
              condition: paid between ts and ts + interval 5 minutes
              how: full
        to: {parquet: {path: out}}
        checkpoint: checkpoint
        trigger: availableNow
        """
            .formatted(
                source("payments", payments, hasHistory), source("orders", orders, hasHistory)));
  }

  private static String source(String name, String topic, boolean hasHistory) {
    String live =
        "kafka: {bootstrapServers: '%s', topic: %s, schema: '%s', maxOffsetsPerTrigger: %s, startingOffsets: %s}"
            .formatted(
                KAFKA.bootstrapServers(),
                topic,
                Events.SCHEMA,
                BATCH,
                hasHistory ? "afterHistory" : "earliest");
    return hasHistory
        ? "followedBy: [{json: {path: %s.json, schema: '%s', maxRowsPerTrigger: %s}}, {%s}]"
            .formatted(name, Events.SCHEMA, BATCH, live)
        : live;
  }

  private void requireDuckDbsAnswer() throws SQLException {
    String found =
        "select id, ts::timestamp, paid::timestamp from '%s/out/*.parquet'".formatted(folder);
    String expected =
        """
        select coalesce(o.id, p.id), o.ts::timestamp, p.ts::timestamp from '%1$s/all-orders.json' o full join '%1$s/all-payments.json' p
        on o.id = p.id and p.ts::timestamp between o.ts::timestamp and o.ts::timestamp + interval 5 minute
        """
            .formatted(folder);
    assertThat(ask("select count(*) from (" + found + ")")).isGreaterThan(ORDERS);
    assertThat(
            ask(
                "select count(*) from ((%1$s except all %2$s) union all (%2$s except all %1$s))"
                    .formatted(expected, found)))
        .isZero();
  }

  private static long ask(String query) throws SQLException {
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duck.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      assertThat(result.next()).isTrue();
      return result.getLong(1);
    }
  }
}
