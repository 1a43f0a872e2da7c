package dev.segue.connectors.kafka.source;

import dev.segue.connectors.kafka.client.Lanes;
import dev.segue.spi.source.Follower;
import dev.segue.spi.source.HistoryEnd;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Finds each partition's starting offset when it must begin at the first record that the history
 * lacks.
 */
final class HistoryStart {
  private final HistoryEnd end;
  private final Map<String, HistoryEnd.Partition> byLane = new HashMap<>();

  private HistoryStart(HistoryEnd end) {
    this.end = end;
    end.partitions().forEach(partition -> byLane.put(partition.name(), partition));
  }

  /**
   * Null if the search does not decide the start: for {@code earliest}, and for a cut that it could
   * not verify.
   */
  static @Nullable HistoryStart of(@Nullable HistoryEnd end) {
    boolean decides =
        end != null
            && (end.start() == Follower.Start.AFTER_HISTORY
                || (end.start() == Follower.Start.CUT && end.verified()));
    return end != null && decides ? new HistoryStart(end) : null;
  }

  /** Whether the search showed that the history has a partition's records before an offset. */
  static boolean holdsAllBefore(@Nullable HistoryEnd end, Partition partition, long offset) {
    HistoryEnd.Partition searched =
        end == null ? null : new HistoryStart(end).byLane.get(partition.lane);
    return searched != null
        && Partition.isSameTopic(searched.id(), partition.topicId)
        && searched.overlaps()
        && searched.offset() >= offset;
  }

  /** What is left of a history's end for some partitions to pass; null if nothing is. */
  static @Nullable HistoryEnd remaining(HistoryEnd end, List<Partition> partitions) {
    HistoryStart found = new HistoryStart(end);
    List<HistoryEnd.Partition> left = new ArrayList<>();
    for (Partition partition : partitions) {
      HistoryEnd.Partition searched = found.byLane.get(partition.lane);
      if (searched != null
          && Partition.isSameTopic(searched.id(), partition.topicId)
          && !searched.isPassedAt(partition.next)) {
        left.add(searched.remainingAt(partition.next));
      }
    }
    return left.isEmpty() ? null : end.with(left);
  }

  /**
   * A partition's offset, which is a gap if records that the history may lack are gone.
   *
   * @param first the partition's earliest offset now
   */
  long offsetOf(TopicPartition partition, String topicId, long first, Gaps gaps) {
    String lane = Lanes.of(partition);
    HistoryEnd.Partition searched = byLane.get(lane);
    if (searched != null && !Partition.isSameTopic(searched.id(), topicId)) {
      gaps.lost(
          lane
              + ": the topic was recreated (its id has changed), so any records from offset "
              + searched.offset()
              + " on, which the history lacks, are gone.");
      return first;
    }
    if (searched != null && searched.overlaps()) {
      if (searched.offset() < first) {
        gaps.lost(
            lane
                + ": Kafka has removed "
                + Gaps.range(searched.offset(), first)
                + ", which the history lacks.");
      }
    } else if (first > 0) {
      gaps.lost(
          lane
              + ": records between the history and the topic may be gone. Kafka has removed "
              + Gaps.range(0, first)
              + ", and the history does not have the record that follows"
              + " (matched by "
              + String.join(", ", end.matchBy())
              + ").");
    }
    return searched == null ? first : Math.max(first, searched.offset());
  }
}
