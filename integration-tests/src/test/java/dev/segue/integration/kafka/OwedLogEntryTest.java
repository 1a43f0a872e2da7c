package dev.segue.integration.kafka;

import static dev.segue.integration.kafka.Events.at;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.segue.checkpoint.log.CheckpointLog;
import dev.segue.checkpoint.record.CommitRecord;
import dev.segue.job.run.Progress;
import dev.segue.job.run.QueryObserver;
import dev.segue.job.run.RunOptions;
import dev.segue.job.run.RunningQuery;
import dev.segue.spi.option.NodeReader;
import dev.segue.storage.LocalStorage;
import dev.segue.testkit.KafkaBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A batch that a transaction has decided leaves its log entry to the next batch, if one follows.
 */
class OwedLogEntryTest {
  @RegisterExtension static final KafkaBroker KAFKA = KafkaBroker.shared();

  @TempDir Path folder;
  private final String in = KAFKA.createTopic("in", 1);
  private final String out = KAFKA.createTopic("out", 1);

  @ParameterizedTest
  @CsvSource({"'', 2", "'', 1", "'trigger: 1 hour', 2", "'trigger: availableNow', 2"})
  void itIsReportedAndLoggedThoughNoBatchFollows(String trigger, long maxBatches) throws Exception {
    KAFKA.send(List.of(at(in, 0, 0, 0), at(in, 0, 1, 1)));
    String servers = KAFKA.bootstrapServers();
    Path job =
        Files.writeString(
            folder.resolve("job.yaml"),
            """
            from: {kafka: {bootstrapServers: "%s", topic: %s, schema: id int, groupId: %s}}
            to: {kafka: {bootstrapServers: "%s", topic: %s}}
            checkpoint: checkpoint
            %s
            """
                .formatted(servers, in, in, servers, out, trigger));
    List<Long> rows = new CopyOnWriteArrayList<>();

    RunningQuery query =
        CrashingRun.start(
            job.toString(),
            RunOptions.builder().threads(2).maxBatches(maxBatches).build(),
            new LocalStorage(),
            new QueryObserver() {
              @Override
              public void progressed(Progress progress) {
                rows.add(progress.numInputRows());
              }
            });
    try {
      await().untilAsserted(() -> assertThat(rows).containsExactly(2L));
      await().untilAsserted(() -> assertThat(logged().batchId()).isZero());
    } finally {
      query.requestStop();
      query.awaitEnd(Duration.ofMinutes(1));
    }

    assertThat(query.failure()).isEmpty();
    assertThat(
            KAFKA
                .admin()
                .listConsumerGroupOffsets(in)
                .partitionsToOffsetAndMetadata()
                .get()
                .values())
        .extracting(OffsetAndMetadata::offset)
        .containsExactly(2L);
  }

  private CommitRecord logged() throws IOException {
    return NodeReader.read(
        CheckpointLog.peek(new LocalStorage(), folder.resolve("checkpoint").toString())
            .orElseThrow(),
        CommitRecord.class);
  }
}
