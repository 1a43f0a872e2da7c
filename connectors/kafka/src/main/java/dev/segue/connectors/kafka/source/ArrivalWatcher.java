package dev.segue.connectors.kafka.source;

import dev.segue.connectors.kafka.client.KafkaConnection;
import dev.segue.connectors.kafka.source.fetch.Consumers;
import dev.segue.spi.error.UnavailableException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;

/**
 * Sleeps until records arrive, by leaving a fetch with the broker. It uses no processor time
 * meanwhile, and wakes at once.
 */
final class ArrivalWatcher implements AutoCloseable {
  /**
   * A poll does not end when only a transaction's marker arrives, and does not see new partitions.
   */
  private static final Duration LONGEST_WAIT = Duration.ofMillis(500);

  private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMillis(100);
  private static final Map<String, String> SMALLEST_FETCH =
      Map.of("fetch.max.bytes", "1", "max.partition.fetch.bytes", "1", "max.poll.records", "1");

  private final KafkaConnection connection;
  private @Nullable KafkaConsumer<ByteBuffer, ByteBuffer> consumer;

  ArrivalWatcher(KafkaConnection connection) {
    this.connection = connection;
  }

  /** Waits, at most this long, for a record beyond those that could be read at the last look. */
  void await(List<Partition> partitions, Duration most) throws InterruptedException {
    Duration wait = most.compareTo(LONGEST_WAIT) < 0 ? most : LONGEST_WAIT;
    if (partitions.isEmpty()) {
      Thread.sleep(wait.toMillis());
      return;
    }
    try {
      watch(partitions).poll(wait);
    } catch (InterruptException e) {
      Thread.interrupted();
      throw new InterruptedException();
    } catch (KafkaException | UnavailableException e) {
      // Ignore the failure: the source's next refresh meets it too, and reports it.
      close();
      Thread.sleep(Math.min(wait.toMillis(), PAUSE_AFTER_FAILURE.toMillis()));
    }
  }

  @Override
  public void close() {
    if (consumer != null) {
      KafkaConnection.closeAtOnce(consumer);
      consumer = null;
    }
  }

  private KafkaConsumer<ByteBuffer, ByteBuffer> watch(List<Partition> partitions) {
    if (consumer == null) {
      consumer = Consumers.open(connection, SMALLEST_FETCH);
    }
    consumer.assign(partitions.stream().map(partition -> partition.id).toList());
    for (Partition partition : partitions) {
      consumer.seek(partition.id, Math.max(partition.next, partition.stable));
    }
    return consumer;
  }
}
