package dev.segue.connectors.kafka.source;

import dev.segue.connectors.kafka.client.KafkaConnection;
import dev.segue.connectors.kafka.source.fetch.Consumers;
import dev.segue.connectors.kafka.source.fetch.LeaderEpoch;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/**
 * Finds the partitions whose new leader lacks records that were read, however far its log has grown
 * since.
 */
final class Truncations {
  private Truncations() {}

  /** For each such partition, the offset from which the two logs differ. */
  static Map<Partition, Long> find(KafkaConnection connection, List<Partition> partitions)
      throws IOException {
    List<Partition> reelected =
        partitions.stream()
            .filter(partition -> partition.epoch.number() != LeaderEpoch.NONE)
            .filter(partition -> partition.epoch.number() != partition.leader)
            .toList();
    Map<Partition, Long> divergences = new LinkedHashMap<>();
    if (reelected.isEmpty()) {
      return divergences;
    }
    List<TopicPartition> ids = reelected.stream().map(partition -> partition.id).toList();
    KafkaConsumer<ByteBuffer, ByteBuffer> consumer = Consumers.open(connection, Map.of());
    try {
      consumer.assign(ids);
      ids.forEach(id -> consumer.seek(id, 0));
      // This makes the consumer find the leaders. Until then it would validate nothing.
      consumer.endOffsets(ids, KafkaConnection.REQUEST_TIMEOUT);
      for (Partition partition : reelected) {
        long shared = endOfSharedLog(consumer, partition);
        if (shared < partition.next) {
          divergences.put(partition, shared);
        }
      }
      return divergences;
    } catch (KafkaException e) {
      throw connection.explain("compare leader epochs", e);
    } finally {
      KafkaConnection.closeAtOnce(consumer);
    }
  }

  /**
   * No client method asks where an epoch ends. But a consumer validates its position, and its error
   * for one beyond any log holds the leader's answer.
   */
  private static long endOfSharedLog(
      KafkaConsumer<ByteBuffer, ByteBuffer> consumer, Partition partition) {
    LeaderEpoch read = partition.epoch;
    consumer.seek(partition.id, LeaderEpoch.position(Long.MAX_VALUE, read.number()));
    try {
      return consumer.position(partition.id, KafkaConnection.REQUEST_TIMEOUT);
    } catch (LogTruncationException e) {
      OffsetAndMetadata end = e.divergentOffsets().get(partition.id);
      if (end == null) {
        // The leader's log predates that epoch, so none of the records that were read is known to
        // be in it.
        return 0;
      }
      // A leader that never had the epoch answers for an earlier one.
      return end.leaderEpoch().orElse(LeaderEpoch.NONE) == read.number()
          ? end.offset()
          : Math.min(end.offset(), read.since());
    } finally {
      consumer.seek(partition.id, 0);
    }
  }
}
