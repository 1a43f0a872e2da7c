package dev.segue.connectors.kafka.source;

import static java.util.Objects.requireNonNull;

import dev.segue.connectors.kafka.client.ClusterAdmin;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Property;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.jspecify.annotations.Nullable;

/**
 * The topics that a source reads: those named, or those that match a pattern.
 *
 * @param names in order; empty for a pattern
 * @param assigned the partitions of each named topic in order, if not all are read
 */
public record Subscription(
    @Property(value = "The topics named.", orElse = "[]") List<String> names,
    @Nullable String pattern,
    @Nullable Map<String, List<Integer>> assigned) {
  public static Subscription of(KafkaOptions options) {
    if (options.assign() != null) {
      Map<String, List<Integer>> assigned = new TreeMap<>();
      options
          .assign()
          .forEach(
              (name, partitions) -> assigned.put(name, List.copyOf(new TreeSet<>(partitions))));
      return new Subscription(List.copyOf(assigned.keySet()), null, assigned);
    }
    String pattern = options.topicPattern();
    if (pattern == null) {
      return new Subscription(
          List.copyOf(new TreeSet<>(requireNonNull(options.topic()))), null, null);
    }
    try {
      return new Subscription(List.of(), Pattern.compile(pattern).pattern(), null);
    } catch (PatternSyntaxException e) {
      throw new SegueException(
          "`topicPattern` is not a regular expression: "
              + e.getDescription()
              + " in `"
              + pattern
              + "`.",
          e);
    }
  }

  /** The partitions of some topics in order, each with its topic's id. */
  static Map<TopicPartition, String> topicIds(SortedMap<String, TopicDescription> topics) {
    Map<TopicPartition, String> ids = new LinkedHashMap<>();
    topics.forEach(
        (name, topic) -> {
          for (TopicPartitionInfo info : topic.partitions()) {
            ids.put(new TopicPartition(name, info.partition()), topic.topicId().toString());
          }
        });
    return ids;
  }

  /** The partition that an entry of a position's lists stands for. */
  TopicPartition partitionAt(String topic, int index) {
    return new TopicPartition(
        topic, assigned == null ? index : requireNonNull(assigned.get(topic)).get(index));
  }

  /** Describes the topics that exist now, with the partitions that are read. */
  SortedMap<String, TopicDescription> describe(ClusterAdmin admin) throws IOException {
    SortedMap<String, TopicDescription> found =
        new TreeMap<>(
            admin.describe(
                pattern == null
                    ? names
                    : admin.topicNames().stream()
                        .filter(Pattern.compile(pattern).asMatchPredicate())
                        .toList()));
    if (assigned != null) {
      found.replaceAll((name, topic) -> only(requireNonNull(assigned.get(name)), topic));
    }
    return found;
  }

  private static TopicDescription only(List<Integer> partitions, TopicDescription topic) {
    return new TopicDescription(
        topic.name(),
        topic.isInternal(),
        topic.partitions().stream().filter(info -> partitions.contains(info.partition())).toList(),
        topic.authorizedOperations(),
        topic.topicId());
  }

  /** Describes the topics, and throws if one that is named does not exist. */
  public SortedMap<String, TopicDescription> require(ClusterAdmin admin) throws IOException {
    return require(admin, ClusterAdmin.BRIEFLY);
  }

  /** The same, once one has been missing for some time. */
  SortedMap<String, TopicDescription> require(ClusterAdmin admin, Duration patience)
      throws IOException {
    SortedMap<String, TopicDescription> found =
        admin.lookUntil(
            () -> describe(admin), topics -> topics.keySet().containsAll(names), patience);
    for (String name : names) {
      if (!found.containsKey(name)) {
        throw admin.missing(name);
      }
    }
    if (assigned != null) {
      Set<TopicPartition> existing = topicIds(found).keySet();
      assigned.forEach(
          (name, partitions) -> {
            for (int partition : partitions) {
              if (!existing.contains(new TopicPartition(name, partition))) {
                throw new SegueException(
                    "`assign` names partition "
                        + partition
                        + " of topic `"
                        + name
                        + "`, which does not exist.");
              }
            }
          });
    }
    return found;
  }

  @Override
  public String toString() {
    if (assigned != null) {
      return "`assign: " + assigned + "`";
    }
    return pattern == null
        ? "`topic: " + String.join(", ", names) + "`"
        : "`topicPattern: " + pattern + "`";
  }
}
