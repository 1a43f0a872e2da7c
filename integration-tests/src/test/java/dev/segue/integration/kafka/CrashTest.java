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
        to: {kafka: {bootstrapServers: "SERVERS", topic: OUT, properties: {linger.ms: 5000, interceptor.classes: %s}}}
        """
            .formatted(CrashingRun.class.getName()));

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
        .containsSubsequence(
            "before the records",
            "before a log entry",
            "after a log entry",
            "after the records",
            "before a log entry",
            "after a log entry");
    await()
        .untilAsserted(() -> assertThat(Outputs.idsInTopic(KAFKA, out)).isEqualTo(range(0, 300)));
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
    String job =
        text.replace("OUT", out).replace("IN", in).replace("SERVERS", KAFKA.bootstrapServers());
    Files.writeString(
        folder.resolve("job.yaml"), job + "checkpoint: checkpoint\ntrigger: availableNow\n");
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
