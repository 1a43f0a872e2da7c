package dev.segue.integration.kafka;

import static dev.segue.integration.kafka.Events.ids;
import static dev.segue.integration.kafka.Events.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.segue.spi.error.UnavailableException;
import dev.segue.spi.option.NodeJson;
import dev.segue.spi.sink.Sink;
import dev.segue.spi.source.SourceContext;
import dev.segue.testkit.KafkaBroker;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseTopic;
import org.apache.kafka.common.protocol.Errors;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What brokers say of a topic while they restart, are upgraded, or have lost a partition. */
class UnsteadyMetadataTest {
  @RegisterExtension static final KafkaBroker KAFKA = KafkaBroker.shared();

  private static final Map<String, Object> IMPATIENT =
      Map.of(
          "default.api.timeout.ms",
          1000,
          "request.timeout.ms",
          1000,
          "max.block.ms",
          1000,
          "linger.ms",
          0);

  private final String topic = KAFKA.createTopic("unsteady", 2);
  private MetadataProxy proxy;
  private SourceDriver source;
  private SinkDriver sink;

  @BeforeEach
  void open() throws IOException {
    proxy = new MetadataProxy(KAFKA);
    source = new SourceDriver(proxy.bootstrapServers(), topic);
    sink = new SinkDriver(KAFKA, topic).with("bootstrapServers", proxy.bootstrapServers());
    KAFKA.send(topic, 1, ids(0, 2));
  }

  @AfterEach
  void close() throws IOException {
    source.close();
    sink.close();
    proxy.close();
  }

  @Test
  void aFewAnswersThatLackATopicOrAPartitionAreNoDeletion() throws IOException {
    Consumer<MetadataResponseTopic> unknown =
        answer ->
            answer.setErrorCode(Errors.UNKNOWN_TOPIC_OR_PARTITION.code()).setPartitions(List.of());
    assertThat(source.start().drain()).isEqualTo(range(0, 2));

    AtomicInteger left = editNext(unknown);
    await().pollInSameThread().until(() -> source.drain().isEmpty() && left.get() < 0);
    editNext(unknown);
    source.start();
    editNext(answer -> answer.partitions().removeIf(partition -> partition.partitionIndex() == 1));
    source.open(SourceContext.End.OPEN);
    editNext(unknown);
    sink.create().check(sink.queryId);

    KAFKA.send(topic, 1, ids(2, 3));
    assertThat(source.drain()).containsExactly(2);
  }

  @Test
  void aTopicThatGainsAnIdIsTheSameTopic() throws IOException {
    proxy.edit = answer -> answer.setTopicId(Uuid.ZERO_UUID);
    assertThat(source.start().drain()).isEqualTo(range(0, 2));
    assertThat(NodeJson.compact(source.position())).contains(Uuid.ZERO_UUID.toString());

    proxy.edit = answer -> {};
    KAFKA.send(topic, 1, ids(2, 3));
    assertThat(source.start().drain()).containsExactly(2);

    // A broker that has not been upgraded yet still gives none.
    proxy.edit = answer -> answer.setTopicId(Uuid.ZERO_UUID);
    KAFKA.send(topic, 1, ids(3, 4));
    assertThat(source.start().drain()).containsExactly(3);

    proxy.edit = answer -> answer.setTopicId(new Uuid(5, 5));
    assertThatThrownBy(source::start).hasMessageContaining("recreated");
  }

  @Test
  void anOfflinePartitionIsNamed() throws IOException {
    source.with("properties", IMPATIENT).start();
    Sink writer = sink.with("guarantee", "atLeastOnce").with("properties", IMPATIENT).start(-1);
    proxy.edit =
        answer ->
            answer.partitions().stream()
                .filter(partition -> partition.partitionIndex() == 1)
                .forEach(
                    partition ->
                        partition.setLeaderId(-1).setErrorCode(Errors.LEADER_NOT_AVAILABLE.code()));

    for (ThrowingCallable use : List.<ThrowingCallable>of(source::batch, source::start)) {
      assertThatThrownBy(use)
          .isInstanceOf(UnavailableException.class)
          .hasMessageContaining("has no leader for topic " + topic + ", partition 1.")
          .hasMessageNotContaining("bootstrapServers");
    }
    proxy.edit =
        answer ->
            answer
                .partitions()
                .forEach(
                    partition ->
                        partition.setLeaderId(-1).setErrorCode(Errors.LEADER_NOT_AVAILABLE.code()));
    assertThatThrownBy(() -> writer.commit(Sink.Commit.ofRows(0, SinkDriver.rows(0, 1))))
        .hasMessageContaining("has no leader for topic " + topic + ", partition 0;");
  }

  @Test
  void atLeastOnceTakesKafkasDefaultRequestTimeout() throws IOException {
    sink.with("guarantee", "atLeastOnce")
        .with("properties", Map.of("request.timeout.ms", 30_000, "linger.ms", 100_000))
        .start(-1)
        .commit(Sink.Commit.ofRows(0, SinkDriver.rows(2, 3)));
    assertThat(KAFKA.readCommitted(topic)).containsExactlyInAnyOrder(ids(0, 3));
  }

  /**
   * Changes the next three answers about the topic. The count falls below zero with the one after.
   */
  private AtomicInteger editNext(Consumer<MetadataResponseTopic> change) {
    AtomicInteger left = new AtomicInteger(3);
    proxy.edit =
        answer -> {
          if (answer.name().equals(topic) && left.getAndDecrement() > 0) {
            change.accept(answer);
          }
        };
    return left;
  }
}
