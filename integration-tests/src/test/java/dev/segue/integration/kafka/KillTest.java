package dev.segue.integration.kafka;

import static dev.segue.integration.kafka.Events.at;
import static dev.segue.integration.kafka.Events.json;
import static dev.segue.integration.kafka.Events.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.segue.testkit.KafkaBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/**
 * SIGKILL at random moments of a backfill and its live tail. {@code -Dsegue.kills=N} sets how many
 * for each sink, and {@code -Dsegue.seed=N} the moments.
 */
@Timeout(value = 12, unit = TimeUnit.HOURS)
class KillTest {
  @RegisterExtension static final KafkaBroker KAFKA = KafkaBroker.shared();

  private static final int KILLS = Integer.getInteger("segue.kills", 4);
  private static final long SEED = Long.getLong("segue.seed", 1);
  private static final int HISTORY = 200 * KILLS;
  private static final int NEW_PER_RUN = 1000;
  private static final int REPEATED_PER_RUN = 100;
  private static final Duration LONGEST_RUN = Duration.ofMinutes(2);

  private static final String STEPS =
      """
      steps:
        - watermark: {column: ts, delay: 10 minutes}
        - dropDuplicatesWithinWatermark: {keys: [id]}
      """;

  @TempDir Path folder;
  private final String topic = KAFKA.createTopic("live", 3);
  private final Random random = new Random(SEED);
  private int produced = HISTORY;

  @Test
  void aFileSinkShowsEachRowOnceAndOnlyInWholeCommittedFiles() throws Exception {
    try (FolderWatcher reader = new FolderWatcher(folder.resolve("out"))) {
      runWithKills("parquet: {path: out}");
      reader.verifyThatNoFileChanged();
    }
    assertThat(Outputs.idsInParquet(folder.resolve("out")))
        .as("seed %d", SEED)
        .isEqualTo(range(0, produced));
  }

  @Test
  void aKafkaSinkShowsEachRowOnce() throws Exception {
    String out = KAFKA.createTopic("out", 2);
    runWithKills(kafka(out));
    assertEachRowOnceIn(out);
  }

  @Test
  void severalOutputsOfOneStreamEachShowEachRowOnce() throws Exception {
    String all = KAFKA.createTopic("all", 2);
    String shared = KAFKA.createTopic("shared", 2);
    writeJobWithOutputs(
        output("all", "true", kafka(all)),
        output("even", "id % 2 = 0", kafka(shared)),
        output("odd", "id % 2 = 1", kafka(shared)),
        output("files", "true", "parquet: {path: out}"),
        output("merged", "true", "parquet: {path: merged, publishEvery: 300ms}"));
    kill(KILLS);
    runToTheEnd();
    assertEachRowOnceIn(all);
    assertEachRowOnceIn(shared);
    for (String out : List.of("out", "merged")) {
      assertThat(Outputs.idsInParquet(folder.resolve(out)))
          .as("seed %d", SEED)
          .isEqualTo(range(0, produced));
    }
  }

  @Test
  void anOutputThatIsAddedAfterAKillStartsWithTheNextBatch() throws Exception {
    String first = KAFKA.createTopic("first", 2);
    String second = KAFKA.createTopic("second", 2);
    String added = KAFKA.createTopic("added", 2);
    String before =
        output("first", "true", kafka(first))
            + output("second", "true", kafka(second))
            + output("files", "true", "parquet: {path: out, publishEvery: 1h}");
    writeJobWithOutputs(before);
    kill(1);
    List<Object> earlier = Outputs.idsInTopic(KAFKA, first);
    int producedEarlier = produced;
    // It comes first, so from now on its transaction decides each batch.
    writeJobWithOutputs(output("added", "true", kafka(added)), before);
    kill(Math.max(1, KILLS / 2));
    runToTheEnd();
    assertEachRowOnceIn(first);
    assertEachRowOnceIn(second);
    assertThat(Outputs.idsInParquet(folder.resolve("out")))
        .as("seed %d", SEED)
        .isEqualTo(range(0, produced));
    await()
        .atMost(LONGEST_RUN)
        .untilAsserted(
            () -> {
              List<Object> ids = Outputs.idsInTopic(KAFKA, added);
              // AssertJ's containsAll takes quadratic time.
              Set<Object> distinct = new HashSet<>(ids);
              assertThat(ids).as("seed %d", SEED).hasSameSizeAs(distinct);
              assertThat(earlier).as("seed %d", SEED).noneMatch(distinct::contains);
              assertThat(range(producedEarlier, produced))
                  .as("seed %d", SEED)
                  .allMatch(distinct::contains);
            });
  }

  private void assertEachRowOnceIn(String out) {
    await()
        .atMost(LONGEST_RUN)
        .untilAsserted(
            () ->
                assertThat(Outputs.idsInTopic(KAFKA, out))
                    .as("seed %d", SEED)
                    .isEqualTo(range(0, produced)));
  }

  private static String kafka(String out) {
    return "kafka: {bootstrapServers: '%s', topic: %s, key: id}"
        .formatted(KAFKA.bootstrapServers(), out);
  }

  private static String output(String name, String filter, String sink) {
    return "  %s: {from: {stream: events}, steps: [{filter: '%s'}], to: {%s}}\n"
        .formatted(name, filter, sink);
  }

  private void writeJobWithOutputs(String... outputs) throws IOException {
    writeJob(
        "streams:\n  events:\n"
            + (source() + STEPS).indent(4)
            + "outputs:\n"
            + String.join("", outputs));
  }

  private void runWithKills(String sink) throws Exception {
    writeJob("from:\n" + source().indent(2) + STEPS + "to: {" + sink + "}\n");
    kill(KILLS);
    runToTheEnd();
  }

  private String source() {
    return """
        followedBy:
          - json: {path: history.json, schema: "id int, ts timestamp", maxRowsPerTrigger: 100}
          - kafka: {bootstrapServers: "%s", topic: %s, maxOffsetsPerTrigger: 100}
        """
        .formatted(KAFKA.bootstrapServers(), topic);
  }

  private void writeJob(String graph) throws IOException {
    Files.writeString(
        folder.resolve("job.yaml"), graph + "checkpoint: checkpoint\ntrigger: availableNow\n");
  }

  @BeforeEach
  void writeHistory() throws IOException {
    Files.write(
        folder.resolve("history.json"),
        IntStream.range(0, HISTORY).mapToObj(id -> json(id, id)).toList());
  }

  private void kill(int times) throws Exception {
    Duration startUp = Duration.ZERO;
    for (int kills = 0; kills < times; ) {
      produce();
      Path progress = Files.createTempFile(folder, "progress", ".jsonl");
      try (JavaProcess run =
          JavaProcess.segue(folder, "run", "job.yaml", "--progress", progress.toString())) {
        // One kill in four falls into the start, where recovery runs. The others fall among the
        // batches.
        boolean early = !startUp.isZero() && random.nextInt(4) == 0;
        startUp = early ? startUp : awaitFirstBatch(run, progress);
        long millis =
            early
                ? startUp.toMillis() / 2 + random.nextLong(startUp.toMillis() / 2 + 1)
                : random.nextInt(150);
        int status = run.killAfter(Duration.ofMillis(millis));
        assertThat(status).as("seed %d: %s", SEED, run.output()).isIn(0, JavaProcess.KILLED);
        kills += status == JavaProcess.KILLED ? 1 : 0;
      }
    }
  }

  private void runToTheEnd() throws Exception {
    try (JavaProcess run = JavaProcess.segue(folder, "run", "job.yaml")) {
      run.expect(0);
    }
  }

  private void produce() {
    KAFKA.send(
        IntStream.range(produced - REPEATED_PER_RUN, produced + NEW_PER_RUN)
            .mapToObj(id -> at(topic, id % 3, id, id))
            .toList());
    produced += NEW_PER_RUN;
  }

  private static Duration awaitFirstBatch(JavaProcess run, Path progress) {
    Instant start = Instant.now();
    await()
        .atMost(LONGEST_RUN)
        .pollInterval(Duration.ofMillis(2))
        .until(() -> Files.size(progress) > 0 || !run.isAlive());
    return Duration.between(start, Instant.now());
  }
}
