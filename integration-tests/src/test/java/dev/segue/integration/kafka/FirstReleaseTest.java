package dev.segue.integration.kafka;

import static dev.segue.integration.kafka.Events.ids;
import static dev.segue.integration.kafka.Events.range;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.segue.checkpoint.log.CheckpointLog;
import dev.segue.connectors.kafka.client.KafkaConnection;
import dev.segue.spi.option.NodeJson;
import dev.segue.storage.LocalStorage;
import dev.segue.testkit.KafkaBroker;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A query from topic to topic that the first release left with batch 1, of ten rows, in doubt. The
 * checkpoint's record is the one that it wrote before it was killed, and a producer here repeats
 * what it had sent to Kafka.
 */
class FirstReleaseTest {
  @RegisterExtension static final KafkaBroker KAFKA = KafkaBroker.shared();

  private final String in = KAFKA.createTopic("in", 1);
  private final String out = KAFKA.createTopic("out", 1);
  private final String queryId = UUID.randomUUID().toString();
  private final String id = "segue-" + queryId;
  private final KafkaConnection connection =
      new KafkaConnection(KAFKA.bootstrapServers(), Map.of());
  private KafkaProducer<byte[], byte[]> release;
  private Queries queries;

  @BeforeEach
  void leaveBatchOneOpen(@TempDir Path folder) throws Exception {
    queries = new Queries(folder);
    KAFKA.send(in, 0, ids(0, 30));
    String topicId =
        KAFKA
            .admin()
            .describeTopics(List.of(in))
            .allTopicNames()
            .get()
            .get(in)
            .topicId()
            .toString();
    try (InputStream stored =
            getClass().getResourceAsStream("/first-release/kafka-batch-in-doubt.json");
        CheckpointLog log =
            CheckpointLog.open(new LocalStorage(), folder.resolve("checkpoint").toString())) {
      log.takeOver(
          NodeJson.parse(
              new String(stored.readAllBytes(), UTF_8)
                  .replace("bf022b61-281d-429a-8eaf-2a08d4b14447", queryId)
                  .replace("orders", in)
                  .replace("WP2k7B9PSQG1r9EABXHI9g", topicId)));
    }
    markAsFormatOne(folder.resolve("checkpoint/log"));
    release =
        connection.client(
            Map.of("transactional.id", id, "transaction.timeout.ms", "600000"),
            all -> new KafkaProducer<>(all, new ByteArraySerializer(), new ByteArraySerializer()));
    release.initTransactions();
    begin(0);
    release.commitTransaction();
    begin(1);
  }

  @AfterEach
  void close() {
    queries.close();
    release.close(Duration.ZERO);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void itResumesWithEachRowOnce(boolean killedAfterTheCommit) {
    if (killedAfterTheCommit) {
      release.commitTransaction();
    }

    runTo(out);

    awaitIds(out, 0, 30);
  }

  @Test
  void aCopyThatWritesToAnotherTopicLeavesTheOriginalRunning() {
    String other = KAFKA.createTopic("other", 1);
    release.commitTransaction();
    begin(2);

    runTo(other);
    release.commitTransaction();

    awaitIds(other, 20, 30);
    awaitIds(out, 0, 30);
  }

  @Test
  void aCheckpointThatIsBehindItsMarkerIsRefused() {
    release.commitTransaction();
    begin(2);
    release.commitTransaction();
    awaitIds(out, 0, 30);

    assertThatThrownBy(() -> runTo(out)).hasMessageContaining("already has batch 2");
  }

  /** The log writes today's format number, which an entry's checksum does not cover. */
  private static void markAsFormatOne(Path log) throws IOException {
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(log)) {
      for (Path entry : entries) {
        Files.writeString(
            entry, Files.readString(entry).replaceFirst("\"format\": \\d+", "\"format\": 1"));
      }
    }
  }

  private void begin(int batch) {
    Events.begin(release, out, ids(10 * batch, 10 * batch + 10));
    try (KafkaConsumer<byte[], byte[]> member =
        connection.client(
            Map.of("group.id", id),
            all ->
                new KafkaConsumer<>(
                    all, new ByteArrayDeserializer(), new ByteArrayDeserializer()))) {
      release.sendOffsetsToTransaction(
          Map.of(new TopicPartition(out, 0), new OffsetAndMetadata(batch + 1L)),
          member.groupMetadata());
    }
  }

  private void runTo(String topic) {
    queries.run(
        queries
            .writer(queries.topic(KAFKA, in).schema("id int").load())
            .format("kafka")
            .option("bootstrapServers", KAFKA.bootstrapServers())
            .option("topic", topic));
  }

  private static void awaitIds(String topic, int from, int to) {
    await()
        .untilAsserted(
            () -> assertThat(Outputs.idsInTopic(KAFKA, topic)).isEqualTo(range(from, to)));
  }
}
