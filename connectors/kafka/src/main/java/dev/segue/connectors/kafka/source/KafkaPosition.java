package dev.segue.connectors.kafka.source;

import dev.segue.connectors.kafka.source.fetch.LeaderEpoch;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the checkpoint keeps of a Kafka source.
 *
 * @param start the text of the starting position that the offsets came from
 * @param cluster the id of the cluster that it started on
 * @param started whether a batch has been read; until then the options may change
 */
record KafkaPosition(
    Subscription subscription,
    String start,
    String cluster,
    boolean started,
    Map<String, Topic> topics) {
  /**
   * One topic. The lists have an entry for each partition that is read.
   *
   * @param id changes when the topic is deleted and made again
   * @param next the first offset not yet read
   * @param end the fixed end, for a child that has a successor
   * @param epochs the leader epochs that {@code next} belongs to; the first release kept none
   */
  record Topic(
      String id, List<Long> next, @Nullable List<Long> end, @Nullable List<LeaderEpoch> epochs) {}

  static @Nullable KafkaPosition read(@Nullable Node position) {
    return NodeReader.readNullable(position, KafkaPosition.class);
  }

  KafkaPosition movedTo(Map<String, Topic> offsets) {
    return new KafkaPosition(subscription, start, cluster, started, offsets);
  }

  KafkaPosition asStarted() {
    return new KafkaPosition(subscription, start, cluster, true, topics);
  }
}
