package dev.segue.connectors.kafka.source.fetch;

import java.util.Optional;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;

/**
 * The term of a partition's leader that an offset belongs to. If a later leader's log ends that
 * term below the offset, the log was truncated.
 *
 * @param since the offset up to which the partition had been read before it met this epoch
 */
public record LeaderEpoch(int number, long since) {
  /** Kafka's number for an epoch that is not known. */
  public static final int NONE = -1;

  public static final LeaderEpoch UNKNOWN = new LeaderEpoch(NONE, 0);

  /** An answer about a partition's end names the epoch of the leader that gave it. */
  public static int ofLeader(ListOffsetsResultInfo end) {
    return end.leaderEpoch().orElse(NONE);
  }

  /** An offset and its epoch, as a consumer takes them. */
  public static OffsetAndMetadata position(long offset, int epoch) {
    return new OffsetAndMetadata(offset, epoch == NONE ? Optional.empty() : Optional.of(epoch), "");
  }
}
