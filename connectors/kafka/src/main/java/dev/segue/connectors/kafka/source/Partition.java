package dev.segue.connectors.kafka.source;

import dev.segue.connectors.kafka.client.Lanes;
import dev.segue.connectors.kafka.source.fetch.KafkaSplit;
import dev.segue.connectors.kafka.source.fetch.LeaderEpoch;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;

/** One partition's read position and end offset. */
final class Partition {
  /** What a broker before Kafka 2.8 gives for every topic's id. */
  static final String NO_TOPIC_ID = Uuid.ZERO_UUID.toString();

  final TopicPartition id;
  final String lane;

  /** It changes only when a topic that had none gains one, as brokers are upgraded. */
  String topicId;

  /** The first offset not yet read. */
  long next;

  /** Tells whether the log still is the one that {@link #next} points into. */
  LeaderEpoch epoch = LeaderEpoch.UNKNOWN;

  /** The epoch of the partition's leader at the last look. */
  int leader = LeaderEpoch.NONE;

  /** The offset to read up to: the closed end, or else the end at the last look. */
  long end;

  /** The offset below which no transaction was open at the last look. */
  long stable;

  Partition(TopicPartition id, String topicId, long next) {
    this.id = id;
    this.topicId = topicId;
    this.lane = Lanes.of(id);
    this.next = next;
  }

  /** Whether two ids may be those of one topic. */
  static boolean isSameTopic(String id, String other) {
    return id.equals(other) || id.equals(NO_TOPIC_ID) || other.equals(NO_TOPIC_ID);
  }

  /** Moves past what a split has read. */
  void advance(KafkaSplit.Reached reached) {
    if (reached.epoch() != epoch.number()) {
      epoch = new LeaderEpoch(reached.epoch(), next);
    }
    next = Math.min(reached.offset(), end);
  }

  /** Moves to an offset in the log of the present leader. */
  void seek(long offset) {
    next = offset;
    epoch = new LeaderEpoch(leader, offset);
  }

  long waiting() {
    return Math.max(0, end - next);
  }

  /** The part of what waits that no open transaction holds back. */
  long readable() {
    return Math.max(0, Math.min(end, stable) - next);
  }
}
