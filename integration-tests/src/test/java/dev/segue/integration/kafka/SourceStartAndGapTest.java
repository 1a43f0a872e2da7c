package dev.segue.integration.kafka;

import static dev.segue.integration.kafka.Events.START;
import static dev.segue.integration.kafka.Events.at;
import static dev.segue.integration.kafka.Events.ids;
import static dev.segue.integration.kafka.Events.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.source.PartitionStart;
import dev.segue.spi.source.SourceContext.End;
import dev.segue.testkit.KafkaBroker;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SourceStartAndGapTest {
  @RegisterExtension static final KafkaBroker KAFKA = KafkaBroker.shared();

  private final String topic = KAFKA.createTopic("start", 2);
  private final String first = "topic " + topic + ", partition 0";
  private final SourceDriver driver = new SourceDriver(KAFKA, topic);

  @AfterEach
  void close() throws IOException {
    driver.close();
  }

  @Test
  void latestIsFixedAtTheFirstStart() throws IOException {
    KAFKA.send(topic, 0, ids(0, 2));
    driver.with("startingOffsets", "latest").check();
    KAFKA.send(topic, 0, ids(2, 4));

    assertThat(driver.start().drain()).containsExactly(2, 3);
  }

  @Test
  void partitionsThatTheOffsetsDoNotNameStartAtTheirEarliest() throws IOException {
    KAFKA.send(topic, 0, ids(0, 3));
    KAFKA.send(topic, 1, ids(3, 6));
    KAFKA.deleteRecordsBefore(topic, 1, 1);

    assertThat(driver.with("startingOffsets", "{\"" + topic + "\": {\"0\": 2}}").start().drain())
        .containsExactly(2, 4, 5);
    assertThat(driver.gaps).isEmpty();
    assertThatThrownBy(
            new SourceDriver(KAFKA, topic).with("startingOffsets", Map.of(topic, Map.of(7, 0)))
                ::check)
        .hasMessageContaining("partition 7, which is not among");
  }

  @Test
  void aCutIsRoundedDownAndASilentPartitionStartsAtItsEnd() throws IOException {
    KAFKA.send(
        List.of(at(topic, 0, 0, 10), at(topic, 0, 1, 20), at(topic, 0, 2, 30), at(topic, 1, 3, 5)));
    driver.with("startingTimestamp", START.plusSeconds(20).plusNanos(900_000)).start();

    assertThat(driver.source().starts())
        .containsExactly(
            new PartitionStart(first, 1, START.plusSeconds(20), null),
            new PartitionStart("topic " + topic + ", partition 1", 1, null, null));
    assertThat(driver.drain()).containsExactly(1, 2);
  }

  @Test
  void aCutInsideAnOpenTransactionLosesNothing() throws IOException {
    try (KafkaProducer<byte[], byte[]> slow = KAFKA.transactionalProducer()) {
      Events.begin(slow, topic, ids(0, 2));
      driver.with("startingTimestamp", START).start();
      slow.commitTransaction();
    }
    Events.awaitStableEnd(KAFKA, topic, 3);

    assertThat(driver.drain()).containsExactly(0, 1);
  }

  @Test
  void aCutInTheFutureStops() throws IOException {
    driver.with("startingTimestamp", "2099-01-01T00:00:00Z").check("startingTimestamp");

    assertThatThrownBy(() -> driver.open(End.OPEN))
        .hasMessageContainingAll("2099-01-01", "in the future");
  }

  @Test
  void optionsChangeFreelyUntilTheFirstBatch() throws IOException {
    String other = KAFKA.createTopic("other", 1);
    KAFKA.send(topic, 0, ids(0, 2));
    driver.with("topic", other).with("startingOffsets", "latest").check();
    assertThat(driver.with("topic", topic).with("startingOffsets", "earliest").start().drain())
        .containsExactly(0, 1);

    KAFKA.send(topic, 0, ids(2, 3));
    assertThat(driver.with("startingOffsets", "latest").start().drain()).containsExactly(2);
    assertThat(driver.warnings)
        .singleElement()
        .asString()
        .contains("`startingOffsets: latest` is ignored", "earliest");
    assertThatThrownBy(driver.with("topic", other)::check)
        .hasMessageContainingAll(topic, other, "followedBy");
  }

  @Test
  void recordsThatExpireWhileAChildWaitsAreAGap() throws IOException {
    KAFKA.send(topic, 0, ids(0, 5));
    driver.check();
    KAFKA.deleteRecordsBefore(topic, 0, 3);

    assertThatThrownBy(driver::start)
        .hasMessageContainingAll(first, "offsets 0 to 2", "onGap: warn");
  }

  @Test
  void removalPastTheCutIsAGapAndRemovalBeforeItIsNot() throws IOException {
    KAFKA.send(
        List.of(
            at(topic, 0, 0, 10), at(topic, 0, 1, 20), at(topic, 0, 2, 30), at(topic, 0, 3, 40)));
    KAFKA.deleteRecordsBefore(topic, 0, 2);

    assertThat(
            driver
                .with("startingTimestamp", START.plusSeconds(30))
                .start()
                .source()
                .backlog()
                .waiting())
        .isEqualTo(2);
    assertThatThrownBy(driver.with("startingTimestamp", START.plusSeconds(15))::start)
        .hasMessageContainingAll(first, "offsets 0 to 1", "00:00:15", "00:00:30", "onGap: warn");
    assertThat(driver.with("onGap", "warn").start().drain()).containsExactly(2, 3);
    assertThat(driver.gaps).hasSize(1);
  }

  @Test
  void aPartitionWhoseEveryRecordAfterTheCutHasExpiredIsAGap() throws IOException {
    KAFKA.send(
        List.of(
            at(topic, 0, 0, 10), at(topic, 0, 1, 20), at(topic, 0, 2, 30), at(topic, 1, 3, 40)));
    KAFKA.deleteRecordsBefore(topic, 0, 3);

    assertThatThrownBy(driver.with("startingTimestamp", START.plusSeconds(15))::start)
        .hasMessageContainingAll(first, "offsets 0 to 2", "no record is left", "onGap: warn");
    assertThat(driver.with("onGap", "warn").start().drain()).containsExactly(3);
    assertThat(driver.gaps).hasSize(1);
  }

  @Test
  void removalFromAPartitionThatWasAddedDuringAStopIsAGap() throws IOException {
    KAFKA.send(topic, 0, ids(0, 2));
    driver.start().drain();
    KAFKA.addPartitions(topic, 3);
    KAFKA.send(topic, 2, ids(2, 6));
    KAFKA.deleteRecordsBefore(topic, 2, 3);

    assertThatThrownBy(driver::start).hasMessageContainingAll("partition 2", "offsets 0 to 2");
    assertThat(driver.with("onGap", "warn").start().drain()).containsExactly(5);
  }

  @Test
  void noBatchCommitsRecordsOfARecreatedTopic() throws IOException {
    KAFKA.send(topic, 0, ids(0, 4));
    driver.with("startingOffsets", Map.of(topic, Map.of(0, 2))).start();
    recreate();
    KAFKA.send(topic, 0, ids(10, 15));

    assertThatThrownBy(driver::batch).hasMessageContainingAll(first, "recreated");
  }

  @Test
  void aConsumerThatHasLongReadATopicCommitsNothingOfItsSuccessor() throws IOException {
    KAFKA.send(topic, 0, ids(0, 2));
    driver.start().drain();
    await()
        .pollInSameThread()
        .during(Duration.ofMillis(1500))
        .until(() -> driver.drain().isEmpty());
    KAFKA.send(topic, 0, ids(2, 4));
    driver.source().refresh();
    recreate();
    KAFKA.send(topic, 0, ids(10, 15));

    assertThatThrownBy(driver::batch).hasMessageContainingAll(first, "recreated");
  }

  @Test
  void removalPastTheCheckpointIsAGap() throws IOException {
    KAFKA.send(topic, 0, ids(0, 2));
    driver.start().drain();
    KAFKA.send(topic, 0, ids(2, 8));
    KAFKA.deleteRecordsBefore(topic, 0, 6);

    assertThatThrownBy(driver::start)
        .isExactlyInstanceOf(SegueException.class)
        .hasMessageContainingAll(first, "offsets 2 to 5", "onGap: warn");
    assertThat(driver.with("onGap", "warn").start().drain()).containsExactly(6, 7);
    assertThat(driver.gaps).singleElement().asString().contains("offsets 2 to 5");
  }

  @Test
  void removalBetweenPlanningAndReadingIsAGap() throws IOException {
    KAFKA.send(topic, 0, ids(0, 4));
    KAFKA.send(topic, 1, ids(4, 6));
    driver.with("onGap", "warn").start();
    KAFKA.deleteRecordsBefore(topic, 0, 3);

    assertThat(driver.drain()).containsExactlyInAnyOrder(3, 4, 5);
    assertThat(driver.gaps).singleElement().asString().contains(first, "offsets 0 to 2");
  }

  @Test
  void aTopicThatWasRecreatedAndRefilledIsAGap() throws IOException {
    KAFKA.send(topic, 0, ids(0, 2));
    driver.start().drain();
    recreate();
    KAFKA.send(topic, 0, ids(10, 15));

    assertThatThrownBy(driver::start).hasMessageContainingAll(first, "recreated", "offset 2");
    assertThat(driver.with("onGap", "warn").start().drain()).isEqualTo(range(10, 15));
  }

  @Test
  void aRunningSourceFollowsARecreatedTopicWithAWarning() throws IOException {
    KAFKA.send(topic, 0, ids(0, 5));
    driver.with("onGap", "warn").start().drain();
    recreate();
    KAFKA.send(topic, 0, ids(10, 12));

    assertThat(driver.drain()).containsExactly(10, 11);
    assertThat(driver.gaps).anyMatch(gap -> gap.contains("recreated"));
  }

  @Test
  void aDeletedTopicStopsARunningSource() throws IOException {
    driver.start();
    KAFKA.deleteTopic(topic);

    await()
        .pollInSameThread()
        .untilAsserted(
            () ->
                assertThatThrownBy(driver::drain)
                    .isExactlyInstanceOf(SegueException.class)
                    .hasMessageContainingAll(first, "deleted"));
  }

  @Test
  void anOffsetBeyondTheEndIsAGap() {
    KAFKA.send(topic, 0, ids(0, 2));

    assertThatThrownBy(driver.with("startingOffsets", Map.of(topic, Map.of(0, 5)))::start)
        .hasMessageContainingAll(first, "offsets 2 to 4", "truncated");
  }

  private void recreate() {
    KAFKA.deleteTopic(topic);
    KAFKA.createTopic(new NewTopic(topic, 2, (short) 1));
  }
}
