package dev.segue.connectors.kafka.source;

import static java.util.Objects.requireNonNull;

import dev.segue.connectors.kafka.client.ClusterAdmin;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Property;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The topics that a source reads: those named, or those that match a pattern.
 *
 * @param names in order; empty for a pattern
 */
public record Subscription(
    @Property(value = "The topics named.", orElse = "[]") List<String> names,
    @Nullable String pattern) {
  public static Subscription of(KafkaOptions options) {
    String pattern = options.topicPattern();
    if (pattern == null) {
      return new Subscription(List.copyOf(new TreeSet<>(requireNonNull(options.topic()))), null);
    }
    try {
      return new Subscription(List.of(), Pattern.compile(pattern).pattern());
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
          for (int index = 0; index < topic.partitions().size(); index++) {
            ids.put(new TopicPartition(name, index), topic.topicId().toString());
          }
        });
    return ids;
  }

  /** Describes the topics that exist now. */
  SortedMap<String, TopicDescription> describe(ClusterAdmin admin) throws IOException {
    return admin.describe(
        pattern == null
            ? names
            : admin.topicNames().stream()
                .filter(Pattern.compile(pattern).asMatchPredicate())
                .toList());
  }

  /** Describes the topics, and throws if one that is named does not exist. */
  public SortedMap<String, TopicDescription> require(ClusterAdmin admin) throws IOException {
    SortedMap<String, TopicDescription> found = describe(admin);
    for (String name : names) {
      if (!found.containsKey(name)) {
        throw admin.missing(name);
      }
    }
    return found;
  }

  @Override
  public String toString() {
    return pattern == null
        ? "`topic: " + String.join(", ", names) + "`"
        : "`topicPattern: " + pattern + "`";
  }
}
