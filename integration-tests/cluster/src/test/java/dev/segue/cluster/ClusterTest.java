package dev.segue.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.segue.testkit.KafkaBroker;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whole queries whose tasks run in other processes. */
class ClusterTest {
  @RegisterExtension static final KafkaBroker KAFKA = KafkaBroker.shared();

  private static final int FILES = 8;
  private static final int ROWS_A_FILE = 40_000;
  private static final int HISTORY_ROWS = FILES * ROWS_A_FILE;
  private static final int OVERLAP = 500;
  private static final int ALL_ROWS = HISTORY_ROWS + 1000;

  /** Executors that live for seconds gain nothing from the optimising compiler. */
  private static final String QUICK_EXECUTORS =
      "spark.executor.extraJavaOptions=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

  private static final String BACKFILL =
      """
      from:
        followedBy:
          - name: history
            json: {path: history, schema: 'id long, ts timestamp', maxFilesPerTrigger: 1}
            export: {last: max(id)}
          - name: live
            kafka: {bootstrapServers: '%s', topic: %s, startingOffsets: afterHistory}
      steps:
        - watermark: {column: ts, delay: 10 seconds}
        - dropDuplicatesWithinWatermark: {keys: [id]}
      """;

  private static Cluster cluster;

  @TempDir private Path folder;

  @BeforeAll
  static void startCluster(@TempDir Path logs) throws IOException {
    cluster = Cluster.start(logs);
  }

  @AfterAll
  static void stopCluster() throws IOException {
    cluster.close();
  }

  @Test
  void aKilledExecutorLosesAndDoublesNothing() throws IOException {
    writeJob(
        backfill()
            + """
              - operator: {class: dev.segue.cluster.Doubler}
              - select: [id]
            to: {json: {path: out}}
            rejects: rejects
            """);
    Files.writeString(folder.resolve("history/9.json"), "{\"id\": \"seven\"}\n");
    Path progress = folder.resolve("progress.json");
    try (Command run = onCluster("--jars", packOperator(), "--progress", progress.toString())) {
      await()
          .atMost(Duration.ofMinutes(2))
          .until(
              () ->
                  Files.exists(progress) && Files.readAllLines(progress).size() >= 2
                      || !run.process().isAlive());
      assertThat(run.process().isAlive()).as(Files.readString(run.log())).isTrue();
      cluster.killAnExecutor();
      assertThat(Files.readAllLines(progress)).hasSizeLessThan(FILES);
      run.expect(0);
    }
    assertThat(lines("out"))
        .isEqualTo(IntStream.range(0, ALL_ROWS).mapToObj(id -> "{\"id\":" + 2 * id + "}").toList());
    assertThat(lines("rejects")).singleElement().asString().contains("9.json, line 1", "seven");
    try (Stream<Path> files = Files.walk(folder.resolve("out/_segue"))) {
      assertThat(files)
          .as("other attempts' files")
          .noneMatch(file -> file.toString().endsWith(".json"));
    }
  }

  @Test
  void aQueryMovesBetweenTheClusterAndOneProcess() throws IOException {
    String job =
        backfill()
            + """
              - aggregate: {groupBy: ["window(ts, '1 minute')", id % 1000], compute: {n: count(*), ids: sum(id)}}
            outputMode: update
            """;
    writeJob(job + "to: {json: {path: unbroken}}\n");
    segue("--checkpoint", "unbroken-checkpoint").expect(0);

    writeJob(job + "to: {json: {path: out}}\n");
    segue("--max-batches", "2").expect(0);
    onCluster("--max-batches", "3", "--state", "rocksdb").expect(0);
    segue().expect(0);
    assertThat(lines("out")).hasSizeGreaterThan(FILES * 1000).isEqualTo(lines("unbroken"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {"iceberg | day(ts), 'bucket(2, id)'", "delta | \"\""})
  void executorsWriteAndReadATable(String format, String partitionBy) throws IOException {
    writeJob(
        backfill() + "to: {%s: {path: table, partitionBy: [%s]}}\n".formatted(format, partitionBy));
    onCluster().expect(0);
    writeJob(
        "from: {"
            + format
            + ": {path: table}}\nsteps: [{select: [id]}]\nto: {json: {path: out}}\n");
    onCluster("--checkpoint", "reading").expect(0);

    assertThat(lines("out")).hasSize(ALL_ROWS).doesNotHaveDuplicates();
  }

  @Test
  void executorsSendToKafkaAtLeastOnce() throws IOException {
    String topic = KAFKA.createTopic("out", 2);
    writeJob(
        backfill()
            + "to: {kafka: {bootstrapServers: '%s', topic: %s, key: id, guarantee: atLeastOnce}}\n"
                .formatted(KAFKA.bootstrapServers(), topic));
    onCluster().expect(0);

    assertThat(KAFKA.readCommitted(topic)).hasSize(ALL_ROWS).doesNotHaveDuplicates();
    assertThat(folder.resolve("checkpoint/staged")).doesNotExist();
  }

  @Test
  void sparkSubmitRunsALoopIntoKafka() throws IOException {
    String topic = KAFKA.createTopic("out", 1);
    writeJob(
        backfill()
            + """
              - filter: id %% 50000 = 0
              - loop: {vars: {i: 0}, update: {i: $i + 1}, while: $i < 2, body: [{select: [id + $i as id]}]}
            to: {kafka: {bootstrapServers: '%s', topic: %s}}
            """
                .formatted(KAFKA.bootstrapServers(), topic));
    Command.start(
            folder,
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "@" + Cluster.ROOT.resolve("config/spark.options"),
                "-cp",
                Cluster.SPARK_HOME.resolve("jars") + "/*",
                "org.apache.spark.deploy.SparkSubmit",
                "--master",
                cluster.master(),
                "--conf",
                QUICK_EXECUTORS,
                "--conf",
                "spark.ui.enabled=false",
                Cluster.ROOT.resolve("cli/target/lib/segue-submit.jar").toString(),
                "run",
                "job.yaml"))
        .expect(0);
    assertThat(KAFKA.readCommitted(topic))
        .isEqualTo(
            IntStream.rangeClosed(0, ALL_ROWS / 50_000)
                .flatMap(step -> IntStream.of(50_000 * step, 50_000 * step + 1))
                .mapToObj(id -> "{\"id\":" + id + "}")
                .toList());
  }

  /** Linux gives each process its own working folder under this one name. */
  @Test
  void refusesAPathThatExecutorsCannotSee() throws IOException {
    writeJob(
        backfill().replace("path: history", "path: /proc/self/cwd/history")
            + "to: {json: {path: out}}\n");
    assertThat(onCluster().expect(2)).contains("cannot see", "history", "shared storage");
    assertThat(folder.resolve("out")).doesNotExist();
  }

  @Test
  void refusesATableThatExecutorsCannotSee() throws IOException {
    Files.writeString(
        Files.createDirectory(folder.resolve("names")).resolve("a.csv"), "id,name\n1,Ada\n");
    writeJob(
        backfill()
            + """
              - join: {with: {csv: {path: /proc/self/cwd/names}}, keys: [id]}
            to: {json: {path: out}}
            """);
    assertThat(onCluster().expect(2)).contains("cannot see", "names");
  }

  /** Writes the data, in which each file and the topic repeat the end of what came before. */
  private String backfill() throws IOException {
    Path history = Files.createDirectories(folder.resolve("history"));
    for (int file = 0; file < FILES; file++) {
      Files.write(
          history.resolve(file + ".json"), events(file * ROWS_A_FILE, (file + 1) * ROWS_A_FILE));
    }
    String topic = KAFKA.createTopic("live", 1);
    KAFKA.send(topic, 0, events(HISTORY_ROWS, ALL_ROWS).toArray(String[]::new));
    return BACKFILL.formatted(KAFKA.bootstrapServers(), topic);
  }

  private static List<String> events(int from, int to) {
    return IntStream.range(Math.max(0, from - OVERLAP), to)
        .mapToObj(id -> "{\"id\": " + id + ", \"ts\": \"" + Instant.ofEpochMilli(id) + "\"}")
        .toList();
  }

  private void writeJob(String job) throws IOException {
    Files.writeString(
        folder.resolve("job.yaml"), job + "checkpoint: checkpoint\ntrigger: availableNow\n");
  }

  private String packOperator() throws IOException {
    String name = Doubler.class.getName().replace('.', '/') + ".class";
    Path jar = folder.resolve("operator.jar");
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar));
        InputStream in = Doubler.class.getResourceAsStream("/" + name)) {
      out.putNextEntry(new JarEntry(name));
      in.transferTo(out);
    }
    return jar.toString();
  }

  private Command onCluster(String... flags) throws IOException {
    return segue(
        Stream.concat(
                Stream.of("--master", cluster.master(), "--conf", QUICK_EXECUTORS),
                Stream.of(flags))
            .toArray(String[]::new));
  }

  private Command segue(String... flags) throws IOException {
    List<String> words =
        new ArrayList<>(List.of(Cluster.ROOT.resolve("bin/segue").toString(), "run", "job.yaml"));
    words.addAll(List.of(flags));
    return Command.start(folder, words);
  }

  /** The published lines of a folder, in the order of their files' names. */
  private List<String> lines(String name) throws IOException {
    TreeSet<Path> sorted = new TreeSet<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder.resolve(name), "[!._]*")) {
      files.forEach(sorted::add);
    }
    List<String> lines = new ArrayList<>();
    for (Path file : sorted) {
      lines.addAll(Files.readAllLines(file));
    }
    return lines;
  }
}
