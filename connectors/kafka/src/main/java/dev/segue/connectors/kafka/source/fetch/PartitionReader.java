package dev.segue.connectors.kafka.source.fetch;

import static java.util.Objects.requireNonNull;

import dev.segue.connectors.kafka.client.KafkaConnection;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * A consumer that stays open between batches, for one partition or a few. What a poll brought
 * beyond a range's end is kept for the next range, so nothing is fetched twice.
 */
final class PartitionReader implements AutoCloseable {
  private static final long FETCH_BUDGET_BYTES = 32L << 20;
  private static final long LARGEST_FETCH_BYTES = 1L << 20;
  private static final long SMALLEST_FETCH_BYTES = 32L << 10;
  private static final long RECORD_OVERHEAD_BYTES = 64;

  /**
   * A poll that finds only markers or aborted records may wait this long before their offsets count
   * as passed.
   */
  private static final Duration POLL = Duration.ofMillis(5);

  /** Clients before 4.0 do not tell a transaction marker's epoch, which then stays unknown. */
  private static final boolean REPORTS_MARKERS =
      Arrays.stream(ConsumerRecords.class.getMethods())
          .anyMatch(method -> method.getName().equals("nextOffsets"));

  /** The records of one partition that have been fetched and not yet taken. */
  private static final class Fetched {
    List<ConsumerRecord<ByteBuffer, ByteBuffer>> records = List.of();
    int index;

    /** No record lies between this offset and the first of the records. */
    long from = Long.MAX_VALUE;

    /** The leader epoch that {@link #from} belongs to. */
    int fromEpoch = LeaderEpoch.NONE;

    /** The leader epoch of the last thing fetched, which may be a transaction's marker. */
    int lastEpoch = LeaderEpoch.NONE;

    boolean isEmpty() {
      return index == records.size();
    }

    /** Whether so much waits that no more should be fetched. */
    boolean isFull() {
      long bytes = 0;
      for (int i = index; i < records.size() && bytes < SMALLEST_FETCH_BYTES; i++) {
        bytes +=
            RECORD_OVERHEAD_BYTES
                + records.get(i).serializedKeySize()
                + records.get(i).serializedValueSize();
      }
      return bytes >= SMALLEST_FETCH_BYTES;
    }

    /** Gives at least one record before an offset to a collector, and returns their bytes. */
    long take(long end, long mostBytes, RecordRows rows) throws IOException {
      long bytes = 0;
      while (!isEmpty() && bytes <= mostBytes) {
        ConsumerRecord<ByteBuffer, ByteBuffer> record = records.get(index);
        if (record.offset() >= end) {
          break;
        }
        index++;
        from = record.offset() + 1;
        bytes += rows.add(record);
      }
      fromEpoch = epochOf(records.get(index - 1));
      return bytes;
    }

    void append(List<ConsumerRecord<ByteBuffer, ByteBuffer>> more) {
      if (isEmpty()) {
        records = more;
      } else {
        records = new ArrayList<>(records.subList(index, records.size()));
        records.addAll(more);
      }
      index = 0;
    }
  }

  private final TopicLayout layout;
  private final KafkaConsumer<ByteBuffer, ByteBuffer> consumer;
  private final FetchWatch watch;
  private final Map<TopicPartition, Fetched> fetched = new HashMap<>();

  private volatile long metadataNanos = System.nanoTime();

  PartitionReader(KafkaConnection connection, TopicLayout layout) {

    this.layout = layout;
    long fetchBytes =
        Math.max(
            SMALLEST_FETCH_BYTES,
            Math.min(LARGEST_FETCH_BYTES, FETCH_BUDGET_BYTES / layout.partitions()));
    // A poll takes a whole fetch, since only then is the next one sent ahead. A fetch that waited
    // long for one partition would delay the others.
    consumer =
        Consumers.open(
            connection,
            Map.of(
                "max.partition.fetch.bytes",
                String.valueOf(fetchBytes),
                "max.poll.records",
                "32768",
                "fetch.max.wait.ms",
                "5"),
            () -> metadataNanos = System.nanoTime());
    watch = new FetchWatch(connection, consumer);
  }

  boolean isThrottled() {
    return watch.isThrottled();
  }

  /** How long ago the consumer last learned which topics its names stand for. */
  Duration metadataAge() {
    return Duration.ofNanos(System.nanoTime() - metadataNanos);
  }

  TopicLayout layout() {
    return layout;
  }

  /** Gets ready to read ranges. It seeks only where a range does not follow on from the last. */
  void prepare(List<KafkaSplit.Range> ranges) {
    int known = fetched.size();
    for (KafkaSplit.Range range : ranges) {
      fetched.computeIfAbsent(range.partition(), partition -> new Fetched());
    }
    if (fetched.size() > known) {
      consumer.assign(fetched.keySet());
    }
    for (KafkaSplit.Range range : ranges) {
      Fetched waiting = requireNonNull(fetched.get(range.partition()));
      if (range.from() < waiting.from || range.from() > nextOffset(range.partition())) {
        // Given the epoch, the consumer throws if the log has been truncated below the offset.
        consumer.seek(range.partition(), LeaderEpoch.position(range.from(), range.epoch()));
        waiting.records = List.of();
        waiting.index = 0;
      }
      waiting.from = range.from();
      waiting.fromEpoch = range.epoch();
    }
  }

  /**
   * Gives a range's records to a collector, and returns false if the range's bytes ran out first.
   *
   * @param whileThrottled hears the position after each poll that a quota held back
   */
  boolean read(KafkaSplit.Range range, RecordRows rows, LongConsumer whileThrottled)
      throws IOException {
    Fetched waiting = requireNonNull(fetched.get(range.partition()));
    long bytes = 0;
    while (bytes <= range.mostBytes() && peek(range, whileThrottled) != null) {
      bytes += waiting.take(range.to(), range.mostBytes() - bytes, rows);
    }
    return nextOffset(range.partition()) >= range.to();
  }

  /**
   * The range's next record, or null if it has no more. Markers, aborted records and compacted
   * holes only move the position.
   */
  @Nullable ConsumerRecord<ByteBuffer, ByteBuffer> peek(
      KafkaSplit.Range range, LongConsumer whileThrottled) {
    Fetched waiting = requireNonNull(fetched.get(range.partition()));
    long offset = nextOffset(range.partition());
    watch.moved();
    while (waiting.isEmpty() && offset < range.to()) {
      poll();
      long before = offset;
      offset = nextOffset(range.partition());
      if (offset > before) {
        watch.moved();
      } else if (waiting.isEmpty()) {
        watch.requireAnswer(range.partition());
      }
      if (watch.isPaused()) {
        whileThrottled.accept(Math.min(offset, range.to()));
      }
    }
    return offset < range.to() ? waiting.records.get(waiting.index) : null;
  }

  /** The place of the next record, or of the log's end. */
  KafkaSplit.Reached reached(TopicPartition partition, KafkaSplit.Stop stop) {
    Fetched waiting = requireNonNull(fetched.get(partition));
    long offset = nextOffset(partition);
    if (offset == waiting.from) {
      return taken(partition, stop);
    }
    // A leader may have been elected during the skipped offsets, so prefer the next record's epoch.
    int epoch = waiting.isEmpty() ? waiting.lastEpoch : epochOf(waiting.records.get(waiting.index));
    return new KafkaSplit.Reached(offset, epoch, stop);
  }

  /** The place after the last record taken. */
  KafkaSplit.Reached taken(TopicPartition partition, KafkaSplit.Stop stop) {
    Fetched waiting = requireNonNull(fetched.get(partition));
    return new KafkaSplit.Reached(waiting.from, waiting.fromEpoch, stop);
  }

  @Override
  public void close() {
    KafkaConnection.closeAtOnce(consumer);
  }

  /** The least offset that a record not yet taken can have. */
  private long nextOffset(TopicPartition partition) {
    Fetched waiting = requireNonNull(fetched.get(partition));
    return waiting.isEmpty()
        ? consumer.position(partition, KafkaConnection.REQUEST_TIMEOUT)
        : waiting.records.get(waiting.index).offset();
  }

  private static int epochOf(ConsumerRecord<ByteBuffer, ByteBuffer> record) {
    return record.leaderEpoch().orElse(LeaderEpoch.NONE);
  }

  /** Fetches for the partitions that have little waiting, which bounds the memory held. */
  private void poll() {
    if (fetched.size() > 1) {
      fetched.forEach(
          (partition, waiting) -> {
            if (waiting.isFull()) {
              consumer.pause(List.of(partition));
            } else {
              consumer.resume(List.of(partition));
            }
          });
    }
    ConsumerRecords<ByteBuffer, ByteBuffer> polled = consumer.poll(POLL);
    for (TopicPartition partition : polled.partitions()) {
      requireNonNull(fetched.get(partition)).append(polled.records(partition));
    }
    if (REPORTS_MARKERS) {
      polled
          .nextOffsets()
          .forEach(
              (partition, next) -> {
                Fetched waiting = requireNonNull(fetched.get(partition));
                waiting.lastEpoch = next.leaderEpoch().orElse(waiting.lastEpoch);
              });
    }
  }
}
