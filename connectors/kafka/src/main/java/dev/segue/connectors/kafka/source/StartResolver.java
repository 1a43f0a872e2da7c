package dev.segue.connectors.kafka.source;

import static java.util.Objects.requireNonNull;

import dev.segue.connectors.kafka.client.ClusterAdmin;
import dev.segue.connectors.kafka.client.Lanes;
import dev.segue.connectors.kafka.source.fetch.LeaderEpoch;
import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.source.HistoryEnd;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Turns a source's options into its first position, and checks later options against it. */
final class StartResolver {
  private final KafkaOptions options;
  private final ClusterAdmin admin;
  private final ConnectorContext context;
  private final Subscription subscription;
  private final StartingPosition start;
  private final Map<TopicPartition, Long> passedCuts = new HashMap<>();

  StartResolver(KafkaOptions options, ClusterAdmin admin, ConnectorContext context) {
    this.options = options;
    this.admin = admin;
    this.context = context;
    this.subscription = Subscription.of(options);
    this.start = StartingPosition.of(options);
  }

  /**
   * Checks the options before a run, and gives the position to keep. Offsets are pinned now, so
   * that nothing produced during a backfill is lost. A time is only tried. That, and the history's
   * end, are looked up when the source opens.
   */
  @Nullable KafkaPosition check(@Nullable KafkaPosition kept) throws IOException {
    if (kept != null && stands(kept)) {
      subscription.require(admin, ClusterAdmin.UNTIL_DELETED);
      if (!kept.start().equals(start.toString())) {
        context.warn(
            "`"
                + start
                + "` is ignored, since "
                + options
                + " has already started from `"
                + kept.start()
                + "`.");
      }
      return kept;
    }
    KafkaPosition first =
        start instanceof StartingPosition.AfterHistory
            ? null
            : lookUp(null, new Gaps(options.onGap(), reportedWhenOpened -> {}));
    if (first == null ? subscription.require(admin).isEmpty() : first.topics().isEmpty()) {
      context.warn("no topic matches " + subscription + " yet.");
    }
    return start instanceof StartingPosition.Time ? null : first;
  }

  /** The position to open at. */
  KafkaPosition open(@Nullable KafkaPosition kept, @Nullable HistoryEnd historyEnd, Gaps gaps)
      throws IOException {
    return kept != null && stands(kept) ? kept : lookUp(HistoryStart.of(historyEnd), gaps);
  }

  /** Where a cut would have started a partition, if that was opened at an earlier offset. */
  @Nullable Long passedCutOf(TopicPartition partition) {
    return passedCuts.get(partition);
  }

  /**
   * Whether a kept position still counts: it has been used, or the options that it came from are
   * the same.
   */
  private boolean stands(KafkaPosition kept) throws IOException {
    if (!kept.started()) {
      return kept.subscription().equals(subscription)
          && kept.start().equals(start.toString())
          && kept.cluster().equals(admin.clusterId());
    }
    if (!kept.subscription().equals(subscription)) {
      throw new SegueException(
              "this stream has started on "
                  + kept.subscription()
                  + ", and cannot change to "
                  + subscription
                  + ".")
          .withNote(
              "To move to another topic, append a child for it with `followedBy`. To read both, add a named member to a `union`.");
    }
    return true;
  }

  private KafkaPosition lookUp(@Nullable HistoryStart history, Gaps gaps) throws IOException {
    SortedMap<String, TopicDescription> found = subscription.require(admin);
    Map<TopicPartition, String> topicIds = Subscription.topicIds(found);
    List<TopicPartition> partitions = List.copyOf(topicIds.keySet());
    Map<TopicPartition, Long> offsets =
        history == null ? asGiven(partitions, gaps) : afterHistory(history, topicIds, gaps);
    Map<TopicPartition, ListOffsetsResultInfo> ends = ask(partitions, OffsetSpec.latest());
    Map<String, KafkaPosition.Topic> topics = new LinkedHashMap<>();
    found.forEach(
        (name, topic) -> {
          List<Long> next = new ArrayList<>();
          List<LeaderEpoch> epochs = new ArrayList<>();
          for (int index = 0; index < topic.partitions().size(); index++) {
            TopicPartition partition = subscription.partitionAt(name, index);
            long offset = requireNonNull(offsets.get(partition));
            next.add(offset);
            epochs.add(
                new LeaderEpoch(LeaderEpoch.ofLeader(requireNonNull(ends.get(partition))), offset));
          }
          topics.put(name, new KafkaPosition.Topic(topic.topicId().toString(), next, null, epochs));
        });
    return new KafkaPosition(subscription, start.toString(), admin.clusterId(), false, topics);
  }

  private Map<TopicPartition, Long> asGiven(List<TopicPartition> partitions, Gaps gaps)
      throws IOException {
    if (start instanceof StartingPosition.Time time) {
      refuseFuture(time);
      Map<TopicPartition, Long> offsets = atTime(time, partitions);
      reportRemovedSince(time, partitions, gaps);
      return offsets;
    } else if (start instanceof StartingPosition.Offsets offsets) {
      return atOffsets(offsets, partitions);
    }
    throw new SegueException(
        "`afterHistory` must be written in the job, and cannot come from an export.");
  }

  /** What the search found is better evidence of a gap than a cut's time is. */
  private Map<TopicPartition, Long> afterHistory(
      HistoryStart history, Map<TopicPartition, String> topicIds, Gaps gaps) throws IOException {
    List<TopicPartition> partitions = List.copyOf(topicIds.keySet());
    Map<TopicPartition, Long> cuts =
        start instanceof StartingPosition.Time time
            ? atTime(time, partitions)
            : start instanceof StartingPosition.Offsets given
                ? atOffsets(given, partitions)
                : Map.of();
    Map<TopicPartition, ListOffsetsResultInfo> earliest = ask(partitions, OffsetSpec.earliest());
    Map<TopicPartition, Long> offsets = new HashMap<>();
    topicIds.forEach(
        (partition, topicId) -> {
          long first = requireNonNull(earliest.get(partition)).offset();
          Long cut = cuts.get(partition);
          // Exported offsets prove that nothing is missing, though no archived record is left.
          boolean isExact =
              cut != null
                  && cut == first
                  && start instanceof StartingPosition.Offsets given
                  && given.of(partition) == first;
          long lacking = isExact ? first : history.offsetOf(partition, topicId, first, gaps);
          if (cut != null && lacking < cut) {
            passedCuts.put(partition, cut);
          }
          offsets.put(partition, cut == null ? lacking : Math.max(first, Math.min(cut, lacking)));
        });
    return offsets;
  }

  private Map<TopicPartition, Long> atOffsets(
      StartingPosition.Offsets given, List<TopicPartition> partitions) throws IOException {
    refuseUnknown(given, partitions);
    Map<TopicPartition, Long> offsets = new HashMap<>();
    partitions.forEach(partition -> offsets.put(partition, given.of(partition)));
    ask(
            partitions.stream()
                .filter(partition -> given.of(partition) == StartingPosition.EARLIEST)
                .toList(),
            OffsetSpec.earliest())
        .forEach((partition, first) -> offsets.put(partition, first.offset()));
    ask(
            partitions.stream()
                .filter(partition -> given.of(partition) == StartingPosition.LATEST)
                .toList(),
            OffsetSpec.latest())
        .forEach((partition, end) -> offsets.put(partition, end.offset()));
    return offsets;
  }

  private void refuseUnknown(StartingPosition.Offsets given, List<TopicPartition> partitions) {
    Set<TopicPartition> known = Set.copyOf(partitions);
    given
        .named()
        .forEach(
            (topic, offsets) -> {
              for (int index : offsets.keySet()) {
                if (!known.contains(new TopicPartition(topic, index))) {
                  throw new SegueException(
                      "`startingOffsets` names "
                          + Lanes.of(new TopicPartition(topic, index))
                          + ", which is not among the partitions of "
                          + subscription
                          + ".");
                }
              }
            });
  }

  private void refuseFuture(StartingPosition.Time time) {
    if (time.cut().isAfter(context.clock().instant())) {
      throw new SegueException(
              "`startingTimestamp` is "
                  + time.cut()
                  + ", which is in the future, so every record would be skipped.")
          .withNote(
              "If it comes from an export, a row of the history has a wrong time. Filter such rows out in that child's `steps`.");
    }
  }

  private Map<TopicPartition, Long> atTime(
      StartingPosition.Time time, List<TopicPartition> partitions) throws IOException {
    // Ask for the end offsets first, so that a record that arrives between the two requests is not
    // skipped.
    Map<TopicPartition, ListOffsetsResultInfo> ends = ask(partitions, OffsetSpec.latest());
    Map<TopicPartition, ListOffsetsResultInfo> matches =
        ask(partitions, OffsetSpec.forTimestamp(time.millis()));
    Map<TopicPartition, Long> offsets = new HashMap<>();
    for (TopicPartition partition : partitions) {
      long match = requireNonNull(matches.get(partition)).offset();
      offsets.put(partition, match >= 0 ? match : requireNonNull(ends.get(partition)).offset());
    }
    return offsets;
  }

  private void reportRemovedSince(
      StartingPosition.Time time, List<TopicPartition> partitions, Gaps gaps) throws IOException {
    Map<TopicPartition, ListOffsetsResultInfo> earliest = ask(partitions, OffsetSpec.earliest());
    List<TopicPartition> trimmed =
        partitions.stream()
            .filter(partition -> requireNonNull(earliest.get(partition)).offset() > 0)
            .toList();
    Map<TopicPartition, ListOffsetsResultInfo> firstLeft =
        admin.offsets(trimmed, OffsetSpec.forTimestamp(0), IsolationLevel.READ_UNCOMMITTED);
    for (TopicPartition partition : partitions) {
      ListOffsetsResultInfo first = firstLeft.get(partition);
      // Unless the log still has a record from before the cut, retention may have deleted some
      // after it.
      if (first != null && (first.offset() < 0 || first.timestamp() > time.millis())) {
        gaps.lost(
            Lanes.of(partition)
                + ": records from `startingTimestamp` "
                + time.cut()
                + " on may be gone. Kafka has removed "
                + Gaps.range(0, requireNonNull(earliest.get(partition)).offset())
                + (first.offset() < 0
                    ? ", and no record is left"
                    : ", and the first record left is from "
                        + Instant.ofEpochMilli(first.timestamp()))
                + ".");
      }
    }
  }

  private Map<TopicPartition, ListOffsetsResultInfo> ask(
      List<TopicPartition> partitions, OffsetSpec which) throws IOException {
    return admin.offsets(partitions, which, options.isolation());
  }
}
