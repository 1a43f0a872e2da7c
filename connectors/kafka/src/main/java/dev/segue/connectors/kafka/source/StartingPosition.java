package dev.segue.connectors.kafka.source;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeJson;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.option.NodeWriter;
import java.time.Instant;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.kafka.common.TopicPartition;

/**
 * Where a source starts if it has read nothing yet. The checkpoint and messages use its text form.
 */
sealed interface StartingPosition {
  /** Spark's number for a partition's end. */
  long LATEST = -1;

  /** Spark's number for a partition's first record. */
  long EARLIEST = -2;

  /**
   * Offsets, each a number, {@link #LATEST} or {@link #EARLIEST}.
   *
   * @param others where the partitions that are not named start
   */
  record Offsets(SortedMap<String, SortedMap<Integer, Long>> named, long others)
      implements StartingPosition {
    boolean isEarliest() {
      return named.isEmpty() && others == EARLIEST;
    }

    long of(TopicPartition partition) {
      Map<Integer, Long> topic = named.get(partition.topic());
      return topic == null ? others : topic.getOrDefault(partition.partition(), others);
    }

    @Override
    public String toString() {
      return "startingOffsets: "
          + (!named.isEmpty()
              ? NodeJson.compact(NodeWriter.write(named))
              : others == LATEST ? "latest" : "earliest");
    }
  }

  /** The first record at or after a time, which is rounded down to Kafka's milliseconds. */
  record Time(Instant cut) implements StartingPosition {
    long millis() {
      return Math.max(0, cut.toEpochMilli());
    }

    @Override
    public String toString() {
      return "startingTimestamp: " + cut;
    }
  }

  /** Each partition's first record that the history lacks. */
  record AfterHistory() implements StartingPosition {
    @Override
    public String toString() {
      return "startingOffsets: afterHistory";
    }
  }

  static StartingPosition of(KafkaOptions options) {
    if (options.startingTimestamp() != null) {
      return new Time(options.startingTimestamp());
    }
    Node given = options.startingOffsets();
    Object plain = given == null ? null : NodeWriter.toPlain(given);
    if (given == null || plain == null || "earliest".equalsIgnoreCase(plain.toString().strip())) {
      return new Offsets(new TreeMap<>(), EARLIEST);
    } else if ("latest".equalsIgnoreCase(plain.toString().strip())) {
      return new Offsets(new TreeMap<>(), LATEST);
    } else if ("afterHistory".equalsIgnoreCase(plain.toString().strip())) {
      return new AfterHistory();
    }
    try {
      return new Offsets(
          parse(plain instanceof String json ? NodeJson.parse(json) : NodeWriter.write(plain)),
          EARLIEST);
    } catch (SegueException | NumberFormatException e) {
      throw new SegueException(
              "`startingOffsets` must be `afterHistory`, `earliest`, `latest` or offsets such as {\"orders\": {\"0\": 23}}, but is `"
                  + plain
                  + "`.",
              e)
          .at(given.location());
    }
  }

  private static SortedMap<String, SortedMap<Integer, Long>> parse(Node tree) {
    SortedMap<String, SortedMap<Integer, Long>> topics = new TreeMap<>();
    for (Map.Entry<String, Node> topic :
        NodeReader.read(tree, Node.Entries.class).entries().entrySet()) {
      SortedMap<Integer, Long> offsets = new TreeMap<>();
      for (Map.Entry<String, Node> partition :
          NodeReader.read(topic.getValue(), Node.Entries.class).entries().entrySet()) {
        long offset = NodeReader.read(partition.getValue(), Long.class);
        if (offset < EARLIEST) {
          throw new SegueException("an offset is negative");
        }
        offsets.put(Integer.parseUnsignedInt(partition.getKey()), offset);
      }
      topics.put(topic.getKey(), offsets);
    }
    return topics;
  }
}
