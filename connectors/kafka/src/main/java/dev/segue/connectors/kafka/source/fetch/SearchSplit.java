package dev.segue.connectors.kafka.source.fetch;

import dev.segue.connectors.kafka.client.KafkaConnection;
import dev.segue.connectors.kafka.client.Lanes;
import dev.segue.connectors.kafka.source.value.ValueFormat;
import dev.segue.spi.connector.Worker;
import dev.segue.spi.error.UnavailableException;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeWriter;
import dev.segue.spi.source.Follower.Range;
import dev.segue.spi.source.Projection;
import dev.segue.spi.source.ReadProblems;
import dev.segue.spi.source.Split;
import dev.segue.spi.vector.BatchConsumer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/**
 * Ranges of one partition for the search, which returns the offsets of malformed records. Its
 * consumer fetches little beyond a range, and is not kept, since the source may be far from its
 * turn.
 */
public record SearchSplit(
    KafkaConnection connection,
    TopicPartition partition,
    List<Range> ranges,
    ValueFormat format,
    Projection projection)
    implements Split {

  private static final Duration POLL = Duration.ofMillis(5);
  private static final long GUESSED_RECORD_BYTES = 512;
  private static final long LARGEST_FETCH_BYTES = 1L << 20;
  private static final long MOST_POLLED_RECORDS = 8192;

  @Override
  public long estimatedRows() {
    return ranges.stream().mapToLong(Range::length).sum();
  }

  @Override
  public Node read(Worker worker, ReadProblems problems, BatchConsumer out) throws IOException {
    Malformed malformed = new Malformed();
    RecordRows rows =
        new RecordRows(format, projection, partition, worker.resources(), malformed, out);
    KafkaConsumer<ByteBuffer, ByteBuffer> consumer = Consumers.open(connection, settings());
    try {
      consumer.assign(List.of(partition));
      for (Range range : ranges) {
        read(consumer, range, rows, malformed);
      }
      rows.flush();
    } catch (OffsetOutOfRangeException e) {
      throw new UnavailableException(
          Lanes.of(partition) + " lost records while it was being searched.", null);
    } catch (KafkaException e) {
      throw connection.explain("read " + Lanes.of(partition), e);
    } finally {
      KafkaConnection.closeAtOnce(consumer);
    }
    return NodeWriter.write(malformed.offsets);
  }

  private Map<String, String> settings() {
    long typical = estimatedRows() / ranges.size();
    return Map.of(
        "max.partition.fetch.bytes",
        String.valueOf(Math.min(LARGEST_FETCH_BYTES, typical * GUESSED_RECORD_BYTES)),
        "max.poll.records",
        String.valueOf(Math.min(MOST_POLLED_RECORDS, typical)),
        "fetch.max.wait.ms",
        "5");
  }

  private void read(
      KafkaConsumer<ByteBuffer, ByteBuffer> consumer,
      Range range,
      RecordRows rows,
      Malformed malformed)
      throws IOException {
    consumer.seek(partition, range.from());
    FetchWatch watch = new FetchWatch(connection, consumer);
    for (long next = range.from(); next < range.to(); ) {
      for (ConsumerRecord<ByteBuffer, ByteBuffer> record : consumer.poll(POLL)) {
        if (record.offset() < range.to()) {
          malformed.current = record.offset();
          rows.add(record);
        }
      }
      long before = next;
      next = consumer.position(partition, KafkaConnection.REQUEST_TIMEOUT);
      if (next > before) {
        watch.moved();
      } else {
        watch.requireAnswer(partition);
      }
    }
  }

  private static final class Malformed implements ReadProblems {
    final List<Long> offsets = new ArrayList<>();
    long current;

    @Override
    public void malformed(String position, String record, String message) {
      offsets.add(current);
    }

    @Override
    public void unknownField(String name, String position) {}
  }
}
