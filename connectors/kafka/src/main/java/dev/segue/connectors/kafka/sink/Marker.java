package dev.segue.connectors.kafka.sink;

import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Where a sink's transactions store the id of the next batch: as a group's offset for a topic. The
 * checkpoint keeps this with a batch in doubt, so recovery asks where the batch was written,
 * whatever the job says by then.
 *
 * @param cluster the cluster's id
 * @param id names both the group and the transactions
 */
record Marker(String cluster, String id, String topic) {
  /**
   * The name of a sink's group and transactions. It holds the topic, so that a copy of a checkpoint
   * that writes to another shares nothing with the original.
   *
   * @param topic null if each row names its own
   */
  static String id(String prefix, String queryId, @Nullable String topic) {
    return firstReleaseId(prefix, queryId) + (topic == null ? ".routed" : "-" + topic);
  }

  /** The first release had one name for all the topics of a query. */
  static String firstReleaseId(String prefix, String queryId) {
    return prefix + "-" + queryId;
  }

  /** The partition whose offset it is. */
  TopicPartition partition() {
    return new TopicPartition(topic, 0);
  }
}
