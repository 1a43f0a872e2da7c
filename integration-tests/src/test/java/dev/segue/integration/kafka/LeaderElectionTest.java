package dev.segue.integration.kafka;

import static dev.segue.integration.kafka.Events.ids;
import static dev.segue.integration.kafka.Events.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.segue.broker.LocalBroker;
import dev.segue.connectors.kafka.client.KafkaConnection;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.error.SegueException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A partition on two brokers that take turns to fail. A third node is the controller. */
class LeaderElectionTest {
  private static final int FIRST = 2;
  private static final int SECOND = 3;

  private static LocalBroker controller;
  private static LocalBroker first;
  private static LocalBroker second;

  private final String topic = "elected-" + UUID.randomUUID();
  private final List<SourceDriver> drivers = new ArrayList<>();

  @BeforeAll
  static void startCluster(@TempDir Path folder) throws IOException {
    controller = LocalBroker.start(folder.resolve("controller"), 0, Map.of());
    // This puts the transaction coordinator on the one node that is never stopped.
    try (KafkaProducer<byte[], byte[]> producer = producer(Map.of("transactional.id", "early"))) {
      producer.initTransactions();
    }
    first = controller.addBroker(folder.resolve("first"), FIRST);
    second = controller.addBroker(folder.resolve("second"), SECOND);
  }

  @AfterAll
  static void stopCluster() {
    second.close();
    first.close();
    controller.close();
  }

  @BeforeEach
  void createTopic() throws Exception {
    first.start();
    second.start();
    try (Admin admin = admin()) {
      admin
          .createTopics(
              List.of(
                  new NewTopic(topic, Map.of(0, List.of(FIRST, SECOND)))
                      .configs(Map.of("unclean.leader.election.enable", "true"))))
          .all()
          .get();
    }
    awaitPartition(state -> state.isr().size() == 2 && state.leader().id() == FIRST);
  }

  @AfterEach
  void closeSources() {
    drivers.forEach(Resources::discard);
  }

  @Test
  void anUncleanElectionThatLosesTenRecordsAndGainsThirtyIsAGap() throws Exception {
    send(0, 20);
    SourceDriver unharmed = drained("fail");
    second.stop();
    send(20, 25);
    SourceDriver planning = drained("warn");
    send(25, 30);
    planning.start();
    SourceDriver running = drained("fail");
    SourceDriver stopped = drained("fail");
    stopped.close();
    SourceDriver lenient = drained("warn");
    SourceDriver waitingItsTurn = source().with("startingOffsets", "latest").check();

    handOver(first, second, SECOND);
    send(100, 130);

    String[] gap = {topic + ", partition 0", "truncated", "offsets 20 to 29"};
    assertThatThrownBy(running::drain)
        .isExactlyInstanceOf(SegueException.class)
        .hasMessageContainingAll(gap);
    assertThatThrownBy(waitingItsTurn::start).hasMessageContainingAll(gap);
    assertThatThrownBy(stopped::start)
        .hasMessageContainingAll(gap)
        .hasMessageContaining("`onGap: warn` to go on from offset 20");
    assertThat(stopped.with("onGap", "warn").start().drain()).isEqualTo(range(100, 130));
    assertThat(stopped.start().drain()).isEmpty();
    assertThat(stopped.gaps).singleElement().asString().contains(gap);
    assertThat(lenient.drain()).isEqualTo(range(100, 130));
    assertThat(lenient.gaps).singleElement().asString().contains(gap);
    assertThat(unharmed.drain()).isEqualTo(range(100, 130));

    // This one reads a batch from before the election, with no new look at the partition.
    assertThat(planning.batch()).isEmpty();
    assertThat(planning.drain()).isEqualTo(range(100, 130));
    assertThat(planning.gaps).singleElement().asString().contains("offsets 20 to 24");
  }

  @Test
  void aLeaderThatNeverHadTheEpochThatWasReadIsAGapToo() throws Exception {
    send(0, 5);
    SourceDriver driver = drained("warn");
    second.stop();
    send(5, 15);
    handOver(first, second, SECOND);
    send(100, 110);
    assertThat(driver.drain()).isEqualTo(range(100, 110));

    // Both logs end at offset 15, so only the epochs differ.
    handOver(second, first, FIRST);

    assertThat(driver.drain()).isEqualTo(range(5, 15));
    assertThat(driver.gaps).singleElement().asString().contains("offsets 5 to 14");
  }

  @Test
  void cleanElectionsAreNoGapEvenWithinATransaction() throws Exception {
    SourceDriver driver = source().start();
    try (KafkaProducer<byte[], byte[]> producer = producer(Map.of("transactional.id", topic))) {
      producer.initTransactions();
      Events.begin(producer, topic, ids(0, 5));
      first.stop();
      awaitPartition(state -> state.leader().id() == SECOND);
      producer.commitTransaction();
    }
    List<Object> read = new ArrayList<>();
    await().pollInSameThread().until(() -> read.addAll(driver.drain()));
    first.start();
    awaitPartition(state -> state.isr().size() == 2);
    second.stop();
    awaitPartition(state -> state.leader().id() == FIRST);
    send(5, 8);

    read.addAll(driver.start().drain());

    assertThat(read).isEqualTo(range(0, 8));
  }

  private SourceDriver source() {
    SourceDriver driver = new SourceDriver(controller.bootstrapServers(), topic);
    drivers.add(driver);
    return driver;
  }

  private SourceDriver drained(String onGap) throws IOException {
    SourceDriver driver = source().with("onGap", onGap).start();
    assertThat(driver.drain()).isNotEmpty();
    return driver;
  }

  /** Makes a broker the leader although it is behind. */
  private void handOver(LocalBroker from, LocalBroker to, int leader) {
    from.stop();
    to.start();
    awaitPartition(state -> state.leader().id() == leader);
  }

  private void send(int from, int to) throws Exception {
    try (KafkaProducer<byte[], byte[]> producer = producer(Map.of())) {
      for (String value : ids(from, to)) {
        producer.send(Events.keyed(topic, null, value)).get();
      }
    }
  }

  private void awaitPartition(Predicate<TopicPartitionInfo> condition) {
    try (Admin admin = admin()) {
      await()
          .atMost(Duration.ofMinutes(1))
          .ignoreExceptions()
          .until(
              () ->
                  admin
                      .describeTopics(List.of(topic))
                      .allTopicNames()
                      .get()
                      .get(topic)
                      .partitions()
                      .get(0),
              condition);
    }
  }

  private static Admin admin() {
    return connection().client(Map.of(), Admin::create);
  }

  private static KafkaProducer<byte[], byte[]> producer(Map<String, String> settings) {
    return connection()
        .client(
            settings,
            all -> new KafkaProducer<>(all, new ByteArraySerializer(), new ByteArraySerializer()));
  }

  private static KafkaConnection connection() {
    return new KafkaConnection(controller.bootstrapServers(), Map.of("linger.ms", "0"));
  }
}
