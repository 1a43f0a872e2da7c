package dev.segue.connectors.kafka.source;

import static java.util.Objects.requireNonNull;

import dev.segue.connectors.kafka.client.ClusterAdmin;
import dev.segue.connectors.kafka.source.fetch.LeaderEpoch;
import dev.segue.connectors.kafka.source.fetch.TopicLayout;
import dev.segue.spi.error.UnavailableException;
import dev.segue.spi.source.HistoryEnd;
import dev.segue.spi.source.SourceContext;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.ToLongFunction;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * A source's partitions in read order, kept in step with the cluster: their ends, new partitions,
 * and gaps.
 */
final class Partitions {
  /** How old the description of the topics may get while batches run. */
  private static final Duration DESCRIPTION_LIFE = Duration.ofMillis(500);

  /**
   * The client retries a request about a deleted topic until it times out, so a slow answer is a
   * reason to look.
   */
  private static final Duration SUSPICIOUSLY_SLOW = Duration.ofSeconds(1);

  private final ClusterAdmin admin;
  private final KafkaOptions options;
  private final SourceContext.End endKind;
  private final Gaps gaps;
  private final Subscription subscription;
  private List<Partition> all = new ArrayList<>();
  private boolean closed;
  private long describedNanos;

  Partitions(ClusterAdmin admin, KafkaOptions options, SourceContext.End endKind, Gaps gaps) {
    this.admin = admin;
    this.options = options;
    this.endKind = endKind;
    this.gaps = gaps;
    this.subscription = Subscription.of(options);
  }

  /** Takes the first look from a position, which closes an end that is not open. */
  void open(KafkaPosition position, @Nullable HistoryEnd historyEnd) throws IOException {
    new TreeMap<>(position.topics())
        .forEach(
            (name, topic) -> {
              for (int index = 0; index < topic.next().size(); index++) {
                Partition partition =
                    new Partition(
                        subscription.partitionAt(name, index), topic.id(), topic.next().get(index));
                if (topic.end() != null && endKind == SourceContext.End.FIXED) {
                  partition.end = topic.end().get(index);
                  closed = true;
                }
                if (topic.epochs() != null) {
                  partition.epoch = topic.epochs().get(index);
                }
                all.add(partition);
              }
            });
    survey(
        (partition, first) ->
            !position.started() && HistoryStart.holdsAllBefore(historyEnd, partition, first));
    closed = endKind != SourceContext.End.OPEN;
  }

  List<Partition> all() {
    return all;
  }

  long sum(ToLongFunction<Partition> measure) {
    long sum = 0;
    for (Partition partition : all) {
      sum += measure.applyAsLong(partition);
    }
    return sum;
  }

  /**
   * Learns how far each partition can be read. That is one request, unless something has changed.
   */
  void refresh() throws IOException {
    if (isDescriptionStale() && !matches(describe())) {
      survey();
    } else if (!all.isEmpty()) {
      var answer = admin.requestOffsets(ids(), OffsetSpec.latest(), options.isolation());
      boolean changed = !admin.arrives(answer, SUSPICIOUSLY_SLOW) && !matches(describe());
      if (changed || !acceptStable(admin.awaitOffsets(ids(), answer))) {
        survey();
      }
    }
  }

  /**
   * Whether the topics are still those that the offsets belong to. A consumer would carry on over a
   * recreated one, though only with new metadata. So a fresh description also speaks for consumers
   * whose metadata is older, which spares a small batch one request.
   */
  boolean areSameTopics(Duration metadataAge) throws IOException {
    if ((!isDescriptionStale() && metadataAge.compareTo(DESCRIPTION_LIFE.multipliedBy(2)) > 0)
        || admin.hasTopics(layout().topicIds())) {
      return true;
    }

    SortedMap<String, TopicDescription> found =
        admin.describe(all.stream().map(partition -> partition.id.topic()).distinct().toList());
    if (!all.stream().allMatch(partition -> isIn(found, partition))) {
      // Expire the cached description, so that the next refresh sees the change too.
      describedNanos -= DESCRIPTION_LIFE.toNanos();
    }
    return all.stream()
        .allMatch(partition -> !found.containsKey(partition.id.topic()) || isIn(found, partition));
  }

  /** Looks at everything: the topics, and each partition's first and last offsets. */
  void survey() throws IOException {
    survey((partition, first) -> false);
  }

  TopicLayout layout() {
    return new TopicLayout(
        all.stream().map(partition -> partition.topicId).distinct().toList(),
        all.size(),
        sum(partition -> partition.leader));
  }

  /** The offsets as a position keeps them. */
  Map<String, KafkaPosition.Topic> topics() {
    Map<String, KafkaPosition.Topic> topics = new LinkedHashMap<>();
    for (Partition partition : all) {
      KafkaPosition.Topic topic =
          topics.computeIfAbsent(
              partition.id.topic(),
              name ->
                  new KafkaPosition.Topic(
                      partition.topicId,
                      new ArrayList<>(),
                      endKind == SourceContext.End.FIXED ? new ArrayList<>() : null,
                      new ArrayList<>()));
      topic.next().add(partition.next);
      requireNonNull(topic.epochs()).add(partition.epoch);
      if (topic.end() != null) {
        topic.end().add(partition.end);
      }
    }
    return topics;
  }

  /** The history test says whether a partition's records before an offset have been read there. */
  private void survey(BiPredicate<Partition, Long> isInHistory) throws IOException {
    Set<Partition> added = reconcile(describe());
    var earliest = admin.offsets(ids(), OffsetSpec.earliest(), options.isolation());
    var stable = admin.offsets(ids(), OffsetSpec.latest(), options.isolation());
    var high = admin.offsets(ids(), OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED);
    all.forEach(partition -> partition.leader = leaderOf(partition, high));
    Truncations.find(options.connection(), all).forEach(this::rewind);
    for (Partition partition : all) {
      if (partition.epoch.number() == LeaderEpoch.NONE) {
        partition.seek(partition.next);
      }
      long first = offsetOf(partition, earliest);
      long last = offsetOf(partition, high);
      partition.stable = offsetOf(partition, stable);
      if (!closed || added.contains(partition)) {
        partition.end = endKind == SourceContext.End.FIXED ? last : partition.stable;
      }
      if (partition.next > last || partition.end > last) {
        gaps.lost(
            partition.lane
                + " ends at offset "
                + last
                + ", so it lacks "
                + Gaps.range(last, Math.max(partition.next, partition.end))
                + ". It was truncated, or the starting offset is wrong.");
        if (partition.next > last) {
          partition.seek(first);
        }
        partition.end = Math.min(partition.end, last);
      }
      if (partition.next < first && (!closed || partition.waiting() > 0)) {
        String removed =
            partition.lane
                + ": Kafka has removed "
                + Gaps.range(partition.next, closed ? Math.min(first, partition.end) : first);
        if (!isInHistory.test(partition, first)) {
          gaps.lost(removed + ", which this query has not read.");
        }
        partition.seek(first);
      }
    }
  }

  /** Goes back to where a partition's log parts from the one that was read. */
  private void rewind(Partition partition, long divergence) {
    gaps.lost(
        partition.lane
            + " was truncated, as by an unclean leader election: it has lost "
            + Gaps.range(divergence, partition.next)
            + ", and other records may have taken their place.",
        "offset " + divergence + ", where the logs diverge");
    partition.seek(divergence);
  }

  /**
   * Drops the partitions of topics that are gone, and returns those that it added. A closed end
   * takes no new partitions.
   */
  private Set<Partition> reconcile(SortedMap<String, TopicDescription> found) {
    Map<TopicPartition, Partition> kept = new HashMap<>();
    Set<String> lostTopics = new HashSet<>();
    for (Partition partition : all) {
      if (isIn(found, partition)) {
        kept.put(partition.id, partition);
      } else {
        lostTopics.add(partition.id.topic());
        gaps.lost(
            partition.lane
                + ": the topic was "
                + (found.containsKey(partition.id.topic())
                    ? "recreated (its id has changed)"
                    : "deleted")
                + ", so any records from offset "
                + partition.next
                + " on are gone.");
      }
    }
    List<Partition> ordered = new ArrayList<>();
    Set<Partition> added = new HashSet<>();
    found.forEach(
        (name, topic) -> {
          for (int index = 0; index < topic.partitions().size(); index++) {
            TopicPartition id = subscription.partitionAt(name, index);
            Partition known = kept.get(id);
            if (known != null) {
              ordered.add(known);
            } else if (!closed || lostTopics.contains(name)) {
              Partition partition = new Partition(id, topic.topicId().toString(), 0);
              added.add(partition);
              ordered.add(partition);
            }
          }
        });
    all = ordered;
    return added;
  }

  /** Takes new ends, unless one has gone back or comes from a new leader. */
  private boolean acceptStable(Map<TopicPartition, ListOffsetsResultInfo> ends) {
    for (Partition partition : all) {
      long stable = offsetOf(partition, ends);
      if (stable < partition.stable || leaderOf(partition, ends) != partition.leader) {
        return false;
      }
      partition.stable = stable;
      if (!closed) {
        partition.end = stable;
      }
    }
    return true;
  }

  private boolean matches(SortedMap<String, TopicDescription> found) {
    int count = found.values().stream().mapToInt(topic -> topic.partitions().size()).sum();
    return (closed || count == all.size())
        && all.stream().allMatch(partition -> isIn(found, partition));
  }

  private SortedMap<String, TopicDescription> describe() throws IOException {
    SortedMap<String, TopicDescription> found =
        admin.lookUntil(
            () -> subscription.describe(admin), this::hasAll, ClusterAdmin.UNTIL_DELETED);
    describedNanos = System.nanoTime();
    Map<TopicPartition, String> topicIds = Subscription.topicIds(found);
    for (Partition partition : all) {
      if (isIn(found, partition) && !topicIds.containsKey(partition.id)) {
        throw new UnavailableException(
            "Kafka does not list " + partition.lane + ", though a topic cannot lose a partition.",
            null);
      } else if (partition.topicId.equals(Partition.NO_TOPIC_ID)) {
        partition.topicId = topicIds.getOrDefault(partition.id, Partition.NO_TOPIC_ID);
      }
    }
    return found;
  }

  /** Whether each partition is there, unless its topic is known to have been recreated. */
  private boolean hasAll(SortedMap<String, TopicDescription> found) {
    Set<TopicPartition> listed = Subscription.topicIds(found).keySet();
    return all.stream()
        .allMatch(
            partition ->
                listed.contains(partition.id)
                    || (found.containsKey(partition.id.topic()) && !isIn(found, partition)));
  }

  private boolean isDescriptionStale() {
    return System.nanoTime() - describedNanos >= DESCRIPTION_LIFE.toNanos();
  }

  private List<TopicPartition> ids() {
    return all.stream().map(partition -> partition.id).toList();
  }

  private static boolean isIn(SortedMap<String, TopicDescription> found, Partition partition) {
    TopicDescription topic = found.get(partition.id.topic());
    return topic != null && Partition.isSameTopic(topic.topicId().toString(), partition.topicId);
  }

  private static int leaderOf(
      Partition partition, Map<TopicPartition, ListOffsetsResultInfo> ends) {
    return LeaderEpoch.ofLeader(requireNonNull(ends.get(partition.id)));
  }

  private static long offsetOf(
      Partition partition, Map<TopicPartition, ListOffsetsResultInfo> answers) {
    return requireNonNull(answers.get(partition.id)).offset();
  }
}
