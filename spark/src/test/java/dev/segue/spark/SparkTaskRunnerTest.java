package dev.segue.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.execution.query.MicroBatchEngine;
import dev.segue.job.Job;
import dev.segue.job.run.QueryObserver;
import dev.segue.job.run.RunOptions;
import dev.segue.job.run.RunningQuery;
import dev.segue.planner.jobfile.JobLoader;
import dev.segue.spi.error.SegueException;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whole queries on one context, which the queries find and must leave running. */
class SparkTaskRunnerTest {
  private static final String DEDUPLICATION =
      """
      from:
        followedBy:
          - {name: history, json: {path: history, schema: 'id long, ts timestamp'}}
          - {name: live, json: {path: live, schema: 'id long, ts timestamp'}}
      steps:
        - watermark: {column: ts, delay: 10 minutes}
        - dropDuplicatesWithinWatermark: {keys: [id]}
        - select: [id]
      """;

  private static SparkContext context;

  @TempDir Path folder;

  @BeforeAll
  static void startSpark() {
    context =
        new SparkContext(
            new SparkConf()
                .setMaster("local[2]")
                .setAppName("test")
                .set("spark.ui.enabled", "false")
                .set("spark.driver.host", "127.0.0.1"));
  }

  @AfterAll
  static void stopSpark() {
    context.stop();
  }

  @Test
  void aCheckpointMovesBetweenSparkAndOneProcess() throws Exception {
    write("history/1.json", events(0, 40_000));
    write("history/2.json", events(30_000, 70_000));
    write("live/1.json", events(60_000, 100_000));
    run(DEDUPLICATION, RunOptions.builder().maxBatches(1));
    run(DEDUPLICATION, onSpark());
    write("live/2.json", events(90_000, 110_000));
    run(DEDUPLICATION, RunOptions.builder());

    assertThat(output().stream().sorted().toList())
        .isEqualTo(
            IntStream.range(0, 110_000).mapToObj(id -> "{\"id\":" + id + "}").sorted().toList());
    assertThat(context.isStopped()).isFalse();
    assertThat(context.getPersistentRDDs().size()).isZero();
  }

  @Test
  void aggregatesAcrossTasks() throws Exception {
    write("in/1.json", events(0, 30_000));
    write("in/2.json", events(30_000, 60_000));
    run(
        """
        from: {json: {path: in, schema: 'id long, ts timestamp'}}
        steps:
          - watermark: {column: ts, delay: 1 minute}
          - withColumn: {odd: id % 2}
          - aggregate: {groupBy: ["window(ts, '1 hour')", odd], compute: {n: count(*), most: max(id)}}
          - select: [odd, n, most]
        """,
        onSpark().finish(true).state(RunOptions.StateBackend.ROCKSDB));

    assertThat(output())
        .containsExactlyInAnyOrder(
            "{\"odd\":0,\"n\":30000,\"most\":59998}", "{\"odd\":1,\"n\":30000,\"most\":59999}");
  }

  @Test
  void mirrorsATable() throws Exception {
    try (EmbeddedPostgres server =
            EmbeddedPostgres.builder().setServerConfig("wal_level", "logical").start();
        Connection connection = server.getPostgresDatabase().getConnection();
        Statement sql = connection.createStatement()) {
      sql.execute(
          "CREATE TABLE t (id int PRIMARY KEY, body text); ALTER TABLE t ALTER body SET STORAGE EXTERNAL");
      sql.execute(
          "INSERT INTO t SELECT i, repeat('x', CASE WHEN i < 9 THEN 3000 ELSE 1 END) FROM generate_series(1, 20000) i");
      String job =
          "from: {postgres: {url: '%1$s', table: t}}\nto: {jdbc: {url: '%1$s', table: mirror}}\n"
              .formatted(server.getJdbcUrl("postgres", "postgres"));
      runWhole(job, onSpark().maxBatches(1));
      sql.execute("UPDATE t SET id = -id WHERE id % 2 = 0; DELETE FROM t WHERE id % 3 = 0");
      runWhole(job, onSpark());
      try (ResultSet differences =
          sql.executeQuery("(TABLE t EXCEPT TABLE mirror) UNION (TABLE mirror EXCEPT TABLE t)")) {
        assertThat(differences.next()).isFalse();
      }
    }
  }

  @Test
  void executorsMergeTheRowsThatWait() throws Exception {
    write("in/1.json", events(0, 20_000));
    write("in/2.json", events(20_000, 40_000));
    runWhole(
        """
    from: {json: {path: in, schema: 'id long, ts timestamp', maxFilesPerTrigger: 1}}
    steps: [{withColumn: {k: id % 4}}, {select: [id, k]}]
    to: {json: {path: out, partitionBy: k, publishEvery: 1h}}
    """,
        onSpark());

    List<String> tasks = new ArrayList<>();
    for (int k = 0; k < 4; k++) {
      try (Stream<Path> files = Files.list(folder.resolve("out/k=" + k))) {
        List<Path> merged = files.toList();
        assertThat(merged).hasSize(1);
        assertThat(Files.readAllLines(merged.get(0))).hasSize(10_000);
        tasks.add(merged.get(0).getFileName().toString().split("-", -1)[2]);
      }
    }
    assertThat(tasks).contains("00000", "00001");
    assertThat(context.getPersistentRDDs().size()).isZero();
  }

  @Test
  void aLoopMayBeLongerThanALineage() throws Exception {
    write("in/1.json", "{\"x\": 1}\n");
    run(
        """
        from: {json: {path: in, schema: 'x long'}}
        steps:
          - loop:
              vars: {most: 0}
              body:
                - withColumn: {x: x + 1}
              update: {most: max(x)}
              while: $most < 40
              feedback: true
              output: last
        """,
        onSpark());

    assertThat(output()).containsExactly("{\"x\":40}");
  }

  @Test
  void aTasksErrorComesBackAsItself() throws Exception {
    write("in/1.json", "{\"x\": 1}\n{\"x\": \"two\"}\n");

    assertThatThrownBy(() -> run("from: {json: {path: in, schema: 'x long'}}\n", onSpark()))
        .isInstanceOf(SegueException.class)
        .hasMessageContainingAll("1.json", "two")
        .hasMessageNotContaining("Spark");
  }

  @Test
  void refusesAnUnknownProperty() throws Exception {
    write("in/1.json", "{\"x\": 1}\n");

    assertThatThrownBy(
            () ->
                run(
                    "from: {json: {path: in, schema: 'x long'}}\n",
                    onSpark().clusterProperties(Map.of("segue.batchRow", "5"))))
        .hasMessageContainingAll("`segue.batchRow`", "segue.batchRows");
  }

  private static RunOptions.Builder onSpark() {
    return RunOptions.builder().master("local[2]");
  }

  private void run(String stream, RunOptions.Builder options) throws Exception {
    runWhole(stream + "to: {json: {path: out}}\n", options);
  }

  private void runWhole(String streamAndSink, RunOptions.Builder options) throws Exception {
    write("job.yaml", streamAndSink + "checkpoint: checkpoint\ntrigger: availableNow\n");
    Job job =
        new JobLoader(List.of("json", "postgres"), Map.of(), warning -> {})
            .load(folder.resolve("job.yaml"), JobLoader.Overrides.NONE);
    RunningQuery query = new MicroBatchEngine().start(job, options.build(), new QueryObserver() {});
    assertThat(query.awaitEnd(Duration.ofMinutes(1))).isTrue();
    if (query.failure().isPresent()) {
      throw query.failure().get();
    }
  }

  private static String events(int from, int to) {
    return IntStream.range(from, to)
        .mapToObj(id -> "{\"id\": " + id + ", \"ts\": \"" + Instant.ofEpochMilli(id) + "\"}\n")
        .collect(Collectors.joining());
  }

  private void write(String path, String text) throws IOException {
    Files.createDirectories(folder.resolve(path).getParent());
    Files.writeString(folder.resolve(path), text);
  }

  private List<String> output() throws IOException {
    List<String> lines = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder.resolve("out"), "[!._]*")) {
      for (Path file : files) {
        lines.addAll(Files.readAllLines(file));
      }
    }
    return lines;
  }
}
