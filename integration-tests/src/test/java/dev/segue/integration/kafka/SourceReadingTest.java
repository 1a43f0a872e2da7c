package dev.segue.integration.kafka;

import static dev.segue.integration.kafka.Events.ids;
import static dev.segue.integration.kafka.Events.keyed;
import static dev.segue.integration.kafka.Events.range;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.NodeJson;
import dev.segue.spi.source.Backlog;
import dev.segue.spi.source.Hold;
import dev.segue.spi.source.SourceContext.End;
import dev.segue.spi.source.Split;
import dev.segue.testkit.KafkaBroker;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SourceReadingTest {
  @RegisterExtension static final KafkaBroker KAFKA = KafkaBroker.shared();

  private final String topic = KAFKA.createTopic("reading", 2);
  private final SourceDriver driver = new SourceDriver(KAFKA, topic);

  @AfterEach
  void close() throws IOException {
    driver.close();
  }

  @Test
  void readsEachRecordOnceAcrossBatchesAndRestarts() throws IOException {
    KAFKA.send(topic, 0, ids(0, 10));
    driver.with("maxOffsetsPerTrigger", 3).start();

    assertThat(driver.batch()).containsExactly(0, 1, 2);
    assertThat(driver.source().backlog()).isEqualTo(new Backlog(7, 3, "records", true));
    assertThat(driver.batch()).containsExactly(3, 4, 5);
    assertThat(driver.start().drain()).isEqualTo(range(6, 10));
    KAFKA.send(topic, 1, ids(10, 12));
    assertThat(driver.drain()).containsExactly(10, 11);
    assertThat(NodeJson.compact(driver.source().describeOffset()))
        .isEqualTo("{\"" + topic + "\":{\"0\":10,\"1\":2}}");
  }

  @Test
  void aSplitGivesTheSameRowsWhenItIsRepeated() throws IOException {
    KAFKA.send(topic, 0, ids(0, 10));
    Split split = driver.with("maxOffsetsPerTrigger", 4).start().source().plan().get(0);

    split.read(driver, driver, driver.lastBatch::add);
    split.read(driver, driver, driver.lastBatch::add);

    assertThat(driver.rows()).extracting(row -> row.get(0)).containsExactly(0, 1, 2, 3, 0, 1, 2, 3);
  }

  @Test
  void sharesTheLimitInProportionAndHoldsForPartitionsWithABacklog() throws IOException {
    KAFKA.send(topic, 0, ids(0, 1000));
    KAFKA.send(topic, 1, ids(1000, 1002));
    driver.with("maxOffsetsPerTrigger", 10).start();

    assertThat(driver.batch()).hasSize(10).contains(1000);
    assertThat(driver.source().hold(null)).isEqualTo(new Hold.Lanes(Set.of(lane(0), lane(1))));
    assertThat(driver.batch()).hasSize(10).contains(1001);
    assertThat(driver.source().hold(null)).isEqualTo(new Hold.Lanes(Set.of(lane(0))));
  }

  @Test
  void manyPartitionsShareFewConsumersAndTakeTurnsUnderASmallLimit() throws IOException {
    KAFKA.addPartitions(topic, 40);
    KAFKA.send(
        IntStream.range(0, 4000).mapToObj(id -> Events.at(topic, id / 100, id, id)).toList());
    assertThat(driver.start().source().plan()).hasSize(16);

    driver.with("maxOffsetsPerTrigger", 20).start();
    List<Object> read = new ArrayList<>(driver.batch());
    read.addAll(driver.batch());
    assertThat(read)
        .containsExactlyElementsOf(
            IntStream.range(0, 40).mapToObj(partition -> partition * 100).toList());
    read.addAll(driver.with("maxOffsetsPerTrigger", 1500).start().drain());
    assertThat(read).hasSize(4000).doesNotHaveDuplicates();
  }

  @Test
  void largeRecordsEndABatchEarly() throws IOException {
    KAFKA.send(topic, 0, ids(0, 10));
    driver.targetBytes = 20;

    assertThat(driver.start().batch()).containsExactly(0, 1, 2);
    assertThat(driver.drain()).isEqualTo(range(3, 10));
  }

  @Test
  void givesMetadataSkipsTombstonesAndPlacesBadRecords() throws IOException {
    KAFKA.send(
        List.of(
            keyed(topic, "gone", null),
            keyed(topic, "k", "{\"id\":1,\"more\":2}"),
            keyed(topic, null, "{\"id\":\"x\"}"),
            Events.at(topic, 0, 2, 5)));

    assertThat(driver.start().batch()).containsExactly(1, 2);
    assertThat(driver.rows().get(0).get(5)).isEqualTo("k".getBytes(UTF_8));
    assertThat(driver.rows().get(1))
        .containsExactly(2, topic, 0, 3L, Events.START.plusSeconds(5), null, null);
    assertThat(driver.lastBatch.get(0).origin().describe(1)).isEqualTo(lane(0) + ", offset 3");
    assertThat(driver.malformed)
        .singleElement()
        .asString()
        .contains(lane(0) + ", offset 2", "`id`", "x");
    assertThat(driver.warnings).contains(lane(0) + ", offset 1: more");
  }

  @Test
  void sparksSpellingsGiveRawColumnsFromTheLatestOffset() throws IOException {
    KAFKA.send(topic, 0, "before");
    driver
        .with("topic", null)
        .with("schema", null)
        .with("bootstrapServers", null)
        .with("kafka.bootstrap.servers", KAFKA.bootstrapServers())
        .with("subscribe", topic)
        .with("kafka.client.id", "mine")
        .with("failOnDataLoss", "false")
        .start();
    KAFKA.send(List.of(keyed(topic, "k", "v"), keyed(topic, "gone", null)));

    assertThat(driver.drain()).hasSize(2);
    assertThat(driver.columns().schema().toDdl())
        .isEqualTo(
            "key binary, value binary, topic string, partition int, offset bigint, timestamp timestamp, timestampType int");
    assertThat(driver.rows().get(0).subList(0, 5))
        .containsExactly("k".getBytes(UTF_8), "v".getBytes(UTF_8), topic, 0, 1L);
    assertThat(driver.rows().get(1).get(1)).isNull();
  }

  @Test
  void newPartitionsAndNewlyMatchingTopicsAreReadFromTheirStart() throws IOException {
    driver
        .with("topic", null)
        .with("topicPattern", topic + ".*")
        .with("startingOffsets", "latest")
        .start();
    KAFKA.addPartitions(topic, 3);
    KAFKA.send(topic, 2, ids(0, 2));
    KAFKA.send(KAFKA.createTopic(topic, 1), 0, ids(2, 4));

    List<Object> read = new ArrayList<>();
    await().pollInSameThread().until(() -> read.addAll(driver.drain()) && read.size() >= 4);
    assertThat(read).isEqualTo(range(0, 4));
    assertThat(driver.gaps).isEmpty();
  }

  @Test
  void aFixedEndSurvivesARestartAndIgnoresWhatCameLater() throws IOException {
    KAFKA.send(topic, 0, ids(0, 4));
    driver.with("maxOffsetsPerTrigger", 2).check().open(End.FIXED).batch();
    KAFKA.send(topic, 0, ids(4, 6));
    KAFKA.addPartitions(topic, 3);
    KAFKA.send(topic, 2, ids(6, 8));

    assertThat(driver.check().open(End.FIXED).drain()).containsExactly(2, 3);
  }

  @Test
  void aFixedEndWaitsForAnOpenTransactionAndPassesAbortedRecords() throws Exception {
    try (KafkaProducer<byte[], byte[]> aborted = KAFKA.transactionalProducer();
        KafkaProducer<byte[], byte[]> slow = KAFKA.transactionalProducer()) {
      Events.begin(slow, topic, ids(0, 2));
      Events.begin(aborted, topic, ids(2, 4));
      aborted.abortTransaction();
      assertThat(driver.check().open(End.THIS_RUN).source().backlog().isEmpty()).isTrue();
      driver.open(End.FIXED);

      FutureTask<List<Object>> drained = new FutureTask<>(driver::drain);
      new Thread(drained).start();
      await().during(Duration.ofMillis(300)).until(() -> !drained.isDone() && !driver.hasStarted());
      slow.commitTransaction();

      assertThat(drained.get()).containsExactly(0, 1);
    }
  }

  @Test
  void anInterruptEndsTheWaitForATransaction() throws Exception {
    try (KafkaProducer<byte[], byte[]> slow = KAFKA.transactionalProducer()) {
      Events.begin(slow, topic, ids(0, 2));
      FutureTask<List<Object>> drained = new FutureTask<>(driver.check().open(End.FIXED)::drain);
      Thread reading = new Thread(drained);
      reading.start();
      reading.interrupt();

      assertThatThrownBy(drained::get).hasCauseInstanceOf(InterruptedIOException.class);
    }
  }

  @Test
  void copiesCommittedOffsetsToAGroup() throws Exception {
    KAFKA.send(topic, 1, ids(0, 5));
    driver.with("groupId", topic).with("maxOffsetsPerTrigger", 2).start().drain();
    driver.close();

    var offsets =
        KAFKA.admin().listConsumerGroupOffsets(topic).partitionsToOffsetAndMetadata().get();
    assertThat(offsets.get(new TopicPartition(topic, 1)).offset()).isEqualTo(5);
  }

  @Test
  void refusesAMissingTopicWithoutCreatingIt() throws Exception {
    assertThatThrownBy(driver.with("topic", topic + "s")::check)
        .isExactlyInstanceOf(SegueException.class)
        .hasMessageContaining("there is no topic `" + topic + "s`")
        .hasMessageContaining("Did you mean `" + topic + "`?");
    assertThat(KAFKA.admin().listTopics().names().get()).doesNotContain(topic + "s");
    assertThat(driver.check("topic").position()).isNull();
  }

  @Test
  void refusesOptionsThatDoNotFit() {
    assertThatThrownBy(new SourceDriver(KAFKA, topic).with("topicPattern", "a.*")::check)
        .hasMessageContaining("not both");
    assertThatThrownBy(new SourceDriver(KAFKA, null).with("topicPattern", "(")::check)
        .hasMessageContaining("not a regular expression");
    assertThatThrownBy(new SourceDriver(KAFKA, topic).with("startingOffsets", "soon")::check)
        .hasMessageContaining("`earliest`, `latest` or offsets");
    assertThatThrownBy(new SourceDriver(KAFKA, topic).with("format", "avro")::check)
        .hasMessageContaining("`avroSchema` or `schemaRegistry`");
    assertThatThrownBy(new SourceDriver(KAFKA, topic).with("schema", null)::start)
        .hasMessageContaining("needs a `schema`");
    assertThatThrownBy(
            new SourceDriver(KAFKA, topic).with("kafka.auto.offset.reset", "latest")::check)
        .hasMessageContaining("Use `startingOffsets`");
  }

  private String lane(int partition) {
    return "topic " + topic + ", partition " + partition;
  }

  @Test
  void parsesJsonWithTheOptionsOfAFile() throws IOException {
    KAFKA.send(
        topic, 0, "null", "{\"id\":1,\"at\":\"31.01.2025 09:00\"}", "{\"id\":2,\"at\":1000}");
    byte[] western = "{\"id\":3,\"name\":\"Zoë\"}".getBytes(StandardCharsets.ISO_8859_1);
    KAFKA.send(List.of(new ProducerRecord<byte[], byte[]>(topic, 0, null, western)));
    driver
        .with("schema", "id int, at timestamp, name string")
        .with("timestampFormat", "dd.MM.yyyy HH:mm")
        .with("timeZone", "Asia/Tokyo")
        .with("timestampUnit", "millis")
        .with("encoding", "latin1")
        .start();

    assertThat(driver.batch()).containsExactly(1, 2, 3);
    assertThat(driver.rows())
        .extracting(row -> row.subList(1, 3))
        .containsExactly(
            Arrays.asList(Instant.parse("2025-01-31T00:00:00Z"), null),
            Arrays.asList(Instant.ofEpochSecond(1), null),
            Arrays.asList(null, "Zoë"));
    assertThat(driver.malformed).isEmpty();
  }
}
