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
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real processes that die at chosen moments. */
class CrashTest {
  @RegisterExtension static final KafkaBroker KAFKA = KafkaBroker.shared();

  @TempDir Path folder;
  private final String in = KAFKA.createTopic("in", 2);
  private final String out = KAFKA.createTopic("out", 2);

  @Test
  void aCrashAtEachPointAroundTheTransactionLeavesEachRowOnce() throws Exception {
    KAFKA.send(IntStream.range(0, 300).mapToObj(id -> at(in, id % 2, id, id)).toList());
    writeJob(
        """
        from: {kafka: {bootstrapServers: "SERVERS", topic: IN, schema: id int, maxOffsetsPerTrigger: 10}}
        steps: [dropDuplicates: {keys: [id]}]
        to: {kafka: {bootstrapServers: "SERVERS", topic: OUT}}
        """);

    List<String> moments = new ArrayList<>();
    for (int status = CrashingRun.HALTED; status == CrashingRun.HALTED; ) {
      try (JavaProcess run = crashAt(moments.size())) {
        status = run.awaitExit();
        assertThat(status).as(run.output()).isIn(0, CrashingRun.HALTED);
        moments.add(
            run.output()
                .lines()
                .filter(line -> line.startsWith("halted "))
                .findFirst()
                .orElse("none")
                .replace("halted ", ""));
      }
    }
    finish();

    assertThat(moments)
        .containsExactly(
            "before a log entry",
            "after a log entry",
            "before a log entry",
            "after a log entry",
            "none");
    await()
        .untilAsserted(() -> assertThat(Outputs.idsInTopic(KAFKA, out)).isEqualTo(range(0, 300)));
  }

  /** Each run recovers from the one before, and meets every id again, so lost state would show. */
  @Test
  void aCrashInEitherOrderOfTheOverlappingPartsLeavesEachRowOnce() throws Exception {
    List<String> orders =
        List.of(
            "STATE",
            "PREPARED",
            "RECORDS",
            "PREPARED STATE",
            "RECORDS PREPARED",
            "STATE RECORDS",
            "PREPARED RECORDS STATE",
            "STATE PREPARED RECORDS NEXT_READ",
            "RECORDS STATE PREPARED NEXT_READ NEXT_PREPARED",
            "RECORDS PREPARED STATE NEXT_READ NEXT_RECORDS",
            "STATE RECORDS PREPARED NEXT_READ NEXT_RECORDS NEXT_PREPARED");
    String job =
        """
        from: {kafka: {bootstrapServers: "SERVERS", topic: IN, schema: id int}}
        steps: [dropDuplicates: {keys: [id]}]
        to: {kafka: {bootstrapServers: "SERVERS", topic: OUT, properties: {%s}}}
        """;
    writeJob(
        job.formatted("linger.ms: 50000, interceptor.classes: " + OrderedCommitRun.class.getName()),
        "");

    int ids = 0;
    for (String order : orders) {
      KAFKA.send(IntStream.rangeClosed(0, ids).mapToObj(id -> at(in, id % 2, id, id)).toList());
      try (JavaProcess run =
          new JavaProcess(
              folder,
              OrderedCommitRun.class,
              folder.resolve("job.yaml").toString(),
              order,
              KAFKA.bootstrapServers(),
              in,
              json(ids + 1, ids + 1))) {
        run.expect(CrashingRun.HALTED);
      }
      ids += 2;
    }
    writeJob(job.formatted(""));
    finish();

    await()
        .untilAsserted(
            () ->
                assertThat(Outputs.idsInTopic(KAFKA, out)).isEqualTo(range(0, 2 * orders.size())));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      startingTimestamp | max(ts) + interval 1 second
      startingOffsets   | next_offsets('IN', id % 2, id div 2)
      """)
  void aCutSurvivesACrashBetweenTheLastHistoryBatchAndTheFirstLiveOne(String option, String export)
      throws Exception {
    Files.write(
        folder.resolve("history.json"),
        IntStream.range(0, 7).mapToObj(id -> json(id, id)).toList());
    KAFKA.send(IntStream.range(0, 12).mapToObj(id -> at(in, id % 2, id, id)).toList());
    writeJob(
        """
        from:
          followedBy:
            - json: {path: history.json, schema: "id int, ts timestamp"}
              export: {cut: "%s"}
            - kafka: {bootstrapServers: "SERVERS", topic: IN, %s: $cut}
        to: {parquet: {path: output}}
        """
            .formatted(export, option));

    try (JavaProcess run = crashAt(0)) {
      run.expect(CrashingRun.HALTED);
    }
    assertThat(Outputs.idsInParquet(folder.resolve("output"))).isEqualTo(range(0, 7));
    Files.delete(folder.resolve("history.json"));
    finish();

    assertThat(Outputs.idsInParquet(folder.resolve("output"))).isEqualTo(range(0, 12));
  }

  private void writeJob(String text) throws IOException {
    writeJob(text, "trigger: availableNow\n");
  }

  private void writeJob(String text, String trigger) throws IOException {
    String job =
        text.replace("OUT", out).replace("IN", in).replace("SERVERS", KAFKA.bootstrapServers());
    Files.writeString(folder.resolve("job.yaml"), job + "checkpoint: checkpoint\n" + trigger);
  }

  private JavaProcess crashAt(int moment) throws IOException {
    return new JavaProcess(
        folder, CrashingRun.class, folder.resolve("job.yaml").toString(), String.valueOf(moment));
  }

  private void finish() throws Exception {
    try (JavaProcess run = JavaProcess.segue(folder, "run", "job.yaml")) {
      run.expect(0);
    }
  }
}
