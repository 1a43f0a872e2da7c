package dev.segue.connectors.kafka.source.fetch;

import dev.segue.connectors.kafka.client.KafkaConnection;
import dev.segue.connectors.kafka.client.Lanes;
import dev.segue.connectors.kafka.client.OfflinePartitions;
import dev.segue.connectors.kafka.source.value.ValueFormat;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.connector.Worker;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.error.UnavailableException;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeWriter;
import dev.segue.spi.source.Projection;
import dev.segue.spi.source.ReadProblems;
import dev.segue.spi.source.Split;
import dev.segue.spi.vector.BatchConsumer;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Ranges of offsets in neighbouring partitions, which one consumer reads in turn.
 *
 * @param slot names that consumer among the worker's resources
 * @param pace null if it is read to its end however long that takes
 */
public record KafkaSplit(
    KafkaConnection connection,
    TopicLayout layout,
    int slot,
    List<Range> ranges,
    ValueFormat format,
    Projection projection,
    @Nullable BatchPace pace)
    implements Split {
  /**
   * The offsets from one up to another.
   *
   * @param epoch the leader epoch that {@code from} belongs to
   * @param mostBytes the range ends early, with the record that passes this size
   */
  public record Range(TopicPartition partition, int epoch, long from, long to, long mostBytes)
      implements Serializable {}

  /** Why the reading of a range stopped. */
  public enum Stop {
    END,
    FULL,
    /** The records were removed, or the log was truncated. */
    OUT_OF_RANGE
  }

  /**
   * The first offset that was not read, and the leader epoch that it belongs to. It lies beyond the
   * range if a hole is known to follow.
   */
  public record Reached(long offset, int epoch, Stop stop) {}

  /**
   * What a split returns.
   *
   * @param metadataMillis how long ago its consumer last learned which topics its names stand for
   */
  public record Result(List<Reached> ranges, boolean throttled, long metadataMillis) {}

  private record ReaderKey(int slot) {}

  @Override
  public long estimatedRows() {
    return ranges.stream().mapToLong(range -> range.to() - range.from()).sum();
  }

  @Override
  public Split withAllColumns() {
    return new KafkaSplit(connection, layout, slot, ranges, format, projection.whole(), null);
  }

  @Override
  public Node read(Worker worker, ReadProblems problems, BatchConsumer out) throws IOException {
    RecordRows rows =
        new RecordRows(
            format, projection, ranges.get(0).partition(), worker.resources(), problems, out);
    List<Reached> reached = new ArrayList<>();
    PartitionReader reader = take(worker.resources());
    try {
      reader.prepare(ranges);
      for (Range range : ranges) {
        rows.start(range.partition());
        Stop stop =
            reader.read(range, rows, offset -> requirePace(range, offset)) ? Stop.END : Stop.FULL;
        rows.flush();
        reached.add(reader.reached(range.partition(), stop));
      }
    } catch (OffsetOutOfRangeException e) {
      // Stop here. The source then finds out which records are gone, and applies `onGap`.
      rows.flush();
      for (Range range : ranges.subList(reached.size(), ranges.size())) {
        reached.add(reader.taken(range.partition(), Stop.OUT_OF_RANGE));
      }
      reader.close();
      return NodeWriter.write(new Result(reached, false, 0));
    } catch (KafkaException e) {
      reader.close();
      throw blame(
          connection.explain("read " + Lanes.of(ranges.get(reached.size()).partition()), e));
    } catch (UnavailableException e) {
      reader.close();
      throw blame(e);
    } catch (IOException | RuntimeException e) {
      reader.close();
      throw e;
    }
    Result result = new Result(reached, reader.isThrottled(), reader.metadataAge().toMillis());
    worker.resources().keep(new ReaderKey(slot), reader);
    return NodeWriter.write(result);
  }

  private void requirePace(Range range, long offset) {
    if (pace != null) {
      long earlier =
          ranges.subList(0, ranges.indexOf(range)).stream()
              .mapToLong(each -> each.to() - each.from())
              .sum();
      pace.require(
          connection, range.partition().topic(), earlier + offset - range.from(), estimatedRows());
    }
  }

  private SegueException blame(SegueException failure) throws InterruptedIOException {
    return OfflinePartitions.blame(
        failure, connection, ranges.stream().map(Range::partition).toList());
  }

  /** The time of each range's first record. What this fetches is kept for the first batch. */
  public Map<TopicPartition, Instant> firstTimes(Resources resources) throws IOException {
    Map<TopicPartition, Instant> times = new HashMap<>();
    PartitionReader reader = take(resources);
    try {
      reader.prepare(ranges);
      for (Range range : ranges) {
        ConsumerRecord<ByteBuffer, ByteBuffer> first = reader.peek(range, offset -> {});
        if (first != null) {
          times.put(range.partition(), Instant.ofEpochMilli(first.timestamp()));
        }
      }
      resources.keep(new ReaderKey(slot), reader);
    } catch (OffsetOutOfRangeException e) {
      // Ignore the gap here: the first batch meets it too, and reports it.
      reader.close();
    } catch (KafkaException | SegueException e) {
      reader.close();
      throw e instanceof SegueException explained
          ? explained
          : connection.explain("read the first records", e);
    }
    return times;
  }

  private PartitionReader take(Resources resources) {
    PartitionReader kept = resources.take(new ReaderKey(slot), PartitionReader.class);
    if (kept != null && kept.layout().equals(layout)) {
      return kept;
    } else if (kept != null) {
      kept.close();
    }
    return new PartitionReader(connection, layout);
  }
}
