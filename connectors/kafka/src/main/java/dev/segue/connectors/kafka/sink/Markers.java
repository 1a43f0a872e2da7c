package dev.segue.connectors.kafka.sink;

import dev.segue.connectors.kafka.client.ClusterAdmin;
import dev.segue.connectors.kafka.client.KafkaConnection;
import dev.segue.spi.connector.ConnectorContext;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/** Reads {@link Marker}s from a cluster, to learn which batch a sink wrote last. */
final class Markers {
  /** By default a broker lets no transaction stay open longer. */
  private static final Duration LONGEST_TRANSACTION = Duration.ofMinutes(16);

  private final KafkaConnection connection;
  private final ClusterAdmin admin;
  private final ConnectorContext context;

  Markers(KafkaConnection connection, ClusterAdmin admin, ConnectorContext context) {
    this.connection = connection;
    this.admin = admin;
    this.context = context;
  }

  /** The last batch of each topic that has a marker. An open transaction may yet raise one. */
  Map<String, Long> lastBatches(String id) throws IOException {
    Map<String, Long> batches = new HashMap<>();
    admin
        .groupOffsets(id)
        .forEach(
            (partition, next) -> {
              if (next != null) {
                batches.put(partition.topic(), next.offset() - 1);
              }
            });
    return batches;
  }

  /**
   * A marker's last batch, once no transaction that writes it is open. That takes a consumer, since
   * the admin client reports such a marker as missing.
   */
  OptionalLong awaitLastBatch(Marker marker) throws IOException {
    KafkaConsumer<byte[], byte[]> consumer = member(marker.id());
    try {
      OffsetAndMetadata next = awaitOffset(consumer, marker);
      return next == null ? OptionalLong.empty() : OptionalLong.of(next.offset() - 1);
    } catch (KafkaException e) {
      throw connection.explain("read the marker in group `" + marker.id() + "`", e);
    } finally {
      KafkaConnection.closeAtOnce(consumer);
    }
  }

  /** Only a consumer may make a group's metadata. This one never connects. */
  ConsumerGroupMetadata group(String id) {
    KafkaConsumer<byte[], byte[]> consumer = member(id);
    try {
      return consumer.groupMetadata();
    } finally {
      KafkaConnection.closeAtOnce(consumer);
    }
  }

  private @Nullable OffsetAndMetadata awaitOffset(
      KafkaConsumer<byte[], byte[]> consumer, Marker marker) throws IOException {
    Set<TopicPartition> asked = Set.of(marker.partition());
    try {
      return consumer.committed(asked, KafkaConnection.REQUEST_TIMEOUT).get(marker.partition());
    } catch (TimeoutException e) {
      // This call throws if the whole cluster is down, so the warning below blames the right cause.
      lastBatches(marker.id());
      context.warn(
          "waiting for Kafka to end the open transaction of `"
              + marker.id()
              + "`, which takes `transaction.timeout.ms` at most.");
      return consumer.committed(asked, LONGEST_TRANSACTION).get(marker.partition());
    }
  }

  private KafkaConsumer<byte[], byte[]> member(String group) {
    return connection.client(
        Map.of(),
        all -> {
          // `properties` are meant for a producer, whose interceptors a consumer cannot take.
          all.remove("interceptor.classes");
          all.putAll(Map.of("group.id", group, "enable.auto.commit", "false"));
          return new KafkaConsumer<>(all, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        });
  }
}
