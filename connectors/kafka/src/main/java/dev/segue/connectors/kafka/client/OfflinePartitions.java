package dev.segue.connectors.kafka.client;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.error.ThrottledException;
import dev.segue.spi.error.UnavailableException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;

/**
 * Finds partitions with no leader. Kafka's clients wait for one, and then report a mere timeout.
 */
public final class OfflinePartitions {
  /** The cluster may be down altogether, and the failure has already taken its time. */
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  private static final int MOST_NAMED = 5;

  private OfflinePartitions() {}

  /**
   * An error that names those of some partitions that are offline, or else the failure as it is.
   */
  public static SegueException blame(
      SegueException failure, KafkaConnection connection, Collection<TopicPartition> partitions)
      throws InterruptedIOException {
    return blame(
        failure,
        connection,
        partitions.stream().map(TopicPartition::topic).distinct().toList(),
        partitions::contains);
  }

  /** The same for some partitions of some topics. */
  public static SegueException blame(
      SegueException failure,
      KafkaConnection connection,
      Collection<String> topics,
      Predicate<TopicPartition> isUsed)
      throws InterruptedIOException {
    if (!(failure instanceof UnavailableException) || failure instanceof ThrottledException) {
      return failure;
    }
    List<String> offline;
    try (ClusterAdmin admin = new ClusterAdmin(connection)) {
      offline =
          admin.glance(topics, PATIENCE).stream()
              .flatMap(OfflinePartitions::leaderless)
              .filter(isUsed)
              .map(Lanes::of)
              .toList();
    }
    if (offline.isEmpty()) {
      return failure;
    }
    return new UnavailableException(
            "Kafka at "
                + connection.servers()
                + " has no leader for "
                + String.join("; ", offline.subList(0, Math.min(MOST_NAMED, offline.size())))
                + (offline.size() > MOST_NAMED
                    ? "; and " + (offline.size() - MOST_NAMED) + " more."
                    : "."),
            null)
        .withNote(
            "A partition is offline while all its in-sync replicas are down. Start their brokers.");
  }

  private static Stream<TopicPartition> leaderless(TopicDescription topic) {
    return topic.partitions().stream()
        .filter(info -> info.leader() == null || info.leader().isEmpty())
        .map(info -> new TopicPartition(topic.name(), info.partition()));
  }
}
