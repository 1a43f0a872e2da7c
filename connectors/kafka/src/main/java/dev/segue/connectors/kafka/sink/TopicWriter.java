package dev.segue.connectors.kafka.sink;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.segue.connectors.kafka.client.ClusterAdmin;
import dev.segue.connectors.kafka.client.KafkaConnection;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.error.UnavailableException;
import dev.segue.spi.vector.Batch;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.InvalidPidMappingException;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.OutOfOrderSequenceException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.TransactionAbortableException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** Sends rows to their topics, and explains what goes wrong. */
final class TopicWriter implements AutoCloseable {
  private static final Duration CLOSE_WAIT = Duration.ofSeconds(1);

  /**
   * The end of a batch sends whatever lingers, so lingering only packs a batch into fewer requests.
   * The short back-off matters when a transaction starts while the last one's markers are being
   * written.
   */
  private static final Map<String, String> SETTINGS =
      Map.of(
          "linger.ms", "20",
          "batch.size", "65536",
          "retry.backoff.ms", "2",
          "send.buffer.bytes", "-1",
          "max.block.ms", String.valueOf(KafkaConnection.REQUEST_TIMEOUT.toMillis()),
          "request.timeout.ms", String.valueOf(KafkaConnection.REQUEST_TIMEOUT.toMillis()));

  private final KafkaSinkOptions options;
  private final RecordEncoder encoder;
  private final AtomicReference<@Nullable Exception> firstFailure = new AtomicReference<>();
  private final Callback onAnswer =
      (written, failure) -> {
        if (failure != null) {
          firstFailure.compareAndSet(null, failure);
        }
      };
  private final Map<String, Integer> partitionCounts = new HashMap<>();
  private @Nullable KafkaProducer<byte[], byte[]> producer;
  private int largestBytes;

  TopicWriter(KafkaSinkOptions options, RecordEncoder encoder) {
    this.options = options;
    this.encoder = encoder;
  }

  String description() {
    return options.toString();
  }

  String destination() {
    return options + " at " + String.join(",", options.bootstrapServers());
  }

  void check() throws IOException {
    if (options.topic() != null) {
      countPartitions(options.topic());
    }
    encoder.check();
  }

  /** The topic that the first of some rows goes to. It is known to exist. */
  String firstTopic(Iterable<Batch> rows) throws IOException {
    if (options.topic() != null) {
      return options.topic();
    }
    for (Batch batch : rows) {
      if (batch.size() > 0) {
        String topic = encoder.topic(batch, 0);
        requirePartition(topic, 0);
        return topic;
      }
    }
    throw new IllegalArgumentException("there are no rows");
  }

  /** Makes the producer, with further settings. */
  void open(Map<String, String> more) throws IOException {
    encoder.start();
    Map<String, String> settings = new HashMap<>(SETTINGS);
    settings.putAll(more);
    producer =
        options
            .connection()
            .client(
                settings,
                all ->
                    new KafkaProducer<>(all, new ByteArraySerializer(), new ByteArraySerializer()));
  }

  KafkaProducer<byte[], byte[]> producer() {
    return requireNonNull(producer, "the sink has not been started");
  }

  /**
   * Hands rows to the producer. They get the time of writing, so that retention does not eat a
   * backfill.
   */
  void send(Iterable<Batch> rows) throws IOException {
    largestBytes = 0;
    for (Batch batch : rows) {
      encoder.encode(batch, this::send);
    }
  }

  /** Throws if any record has failed so far. */
  void requireNoFailure() {
    Exception failure = firstFailure.get();
    if (failure != null) {
      throw new KafkaException(failure);
    }
  }

  /** Explains a failure of the producer, by the record that failed first if one did. */
  SegueException explain(KafkaException thrown) throws InterruptedIOException {
    Exception failure =
        thrown instanceof InterruptException
            ? thrown
            : requireNonNullElse(firstFailure.get(), thrown);
    String doing =
        options.topic() == null
            ? "write to the rows' topics"
            : "write to topic `" + options.topic() + "`";
    if (KafkaConnection.causeOf(failure, RecordTooLargeException.class) != null) {
      return new SegueException(
              "cannot " + doing + ": a record of " + largestBytes + " bytes is too large.", failure)
          .withNote(
              "Raise `max.request.size` in `properties` and the topic's `max.message.bytes`, or filter such rows out.");
    }
    if (KafkaConnection.causeOf(failure, ProducerFencedException.class) != null
        || KafkaConnection.causeOf(failure, InvalidProducerEpochException.class) != null
        || KafkaConnection.causeOf(failure, InvalidPidMappingException.class) != null
        || KafkaConnection.causeOf(failure, InvalidTxnStateException.class) != null
        || KafkaConnection.causeOf(failure, TransactionAbortableException.class) != null
        || KafkaConnection.causeOf(failure, OutOfOrderSequenceException.class) != null) {
      // A newer run may have fenced this one, so only recovery, which holds the checkpoint, may
      // write the batch again.
      return new UnavailableException(
              "cannot " + doing + ": Kafka ended the transaction before its commit.", failure)
          .withNote(
              "If batches take longer than a minute, raise `transaction.timeout.ms` in `properties`.");
    }
    return options.connection().explain(doing, failure);
  }

  /** Aborts an open transaction, and leaves alone one whose commit has been asked for. */
  @Override
  public void close() {
    KafkaProducer<byte[], byte[]> closing = producer;
    producer = null;
    if (closing != null) {
      KafkaConnection.close(() -> closing.close(CLOSE_WAIT));
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback reports failed sends.
  private void send(
      String topic,
      @Nullable Integer partition,
      byte @Nullable [] key,
      byte @Nullable [] value,
      @Nullable List<Header> headers)
      throws IOException {
    if (partition != null || options.topic() == null) {
      requirePartition(topic, requireNonNullElse(partition, 0));
    }
    largestBytes =
        Math.max(largestBytes, (key == null ? 0 : key.length) + (value == null ? 0 : value.length));
    producer().send(new ProducerRecord<>(topic, partition, key, value, headers), onAnswer);
    requireNoFailure();
  }

  /** The producer would wait for a missing topic or partition, and then blame the network. */
  private void requirePartition(String topic, int partition) throws IOException {
    if (partition < 0 || partition >= partitionCounts.getOrDefault(topic, 0)) {
      int count = countPartitions(topic);
      if (partition < 0 || partition >= count) {
        throw new SegueException(
                "a row's `partition` is "
                    + partition
                    + ", but the last partition of topic `"
                    + topic
                    + "` is "
                    + (count - 1)
                    + ".")
            .withNote("Drop that column to let Kafka choose.");
      }
      partitionCounts.put(topic, count);
    }
  }

  private int countPartitions(String topic) throws IOException {
    try (ClusterAdmin admin = new ClusterAdmin(options.connection())) {
      TopicDescription found = admin.describe(List.of(topic)).get(topic);
      if (found == null) {
        throw admin.missing(topic);
      }
      return found.partitions().size();
    }
  }
}
