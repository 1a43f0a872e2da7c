package dev.segue.connectors.kafka.sink;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.segue.connectors.kafka.client.ClusterAdmin;
import dev.segue.connectors.kafka.client.KafkaConnection;
import dev.segue.connectors.kafka.client.OfflinePartitions;
import dev.segue.connectors.kafka.client.Throttle;
import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.error.UnavailableException;
import dev.segue.spi.vector.Batch;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongConsumer;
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
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TransactionAbortableException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** Sends rows to their topics, and explains what goes wrong. */
final class TopicWriter implements AutoCloseable {
  private static final Duration LINGER = Duration.ofMillis(20);
  private static final Duration CLOSE_WAIT = Duration.ofSeconds(1);

  /**
   * The end of a batch sends whatever lingers, so lingering only packs a batch into fewer requests.
   * The short back-off matters when a transaction starts while the last one's markers are being
   * written.
   */
  private static final Map<String, String> SETTINGS =
      Map.of(
          "linger.ms",
          String.valueOf(LINGER.toMillis()),
          "batch.size",
          "65536",
          "retry.backoff.ms",
          "2",
          "send.buffer.bytes",
          "-1",
          "max.block.ms",
          String.valueOf(KafkaConnection.REQUEST_TIMEOUT.toMillis()),
          "request.timeout.ms",
          String.valueOf(KafkaConnection.REQUEST_TIMEOUT.toMillis()));

  private final KafkaSinkOptions options;
  private final RecordEncoder encoder;
  private final ConnectorContext context;
  private final Duration longestSilence;
  private final SendWindow window = new SendWindow();
  private final Throttle throttle = new Throttle(() -> producer().metrics());
  private final Map<String, Integer> partitionCounts = new HashMap<>();
  private @Nullable KafkaProducer<byte[], byte[]> producer;
  private int largestBytes;
  private boolean warnedOfQuota;

  TopicWriter(KafkaSinkOptions options, RecordEncoder encoder, ConnectorContext context) {
    this.context = context;
    this.options = options;
    this.encoder = encoder;
    longestSilence =
        options
            .connection()
            .patience()
            .multipliedBy(3)
            .plus(options.connection().duration("linger.ms", LINGER));
  }

  /** How long records may go unanswered. Kafka needs that to cover a request and its lingering. */
  Duration longestSilence() {
    return longestSilence;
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
   *
   * @param whileThrottled hears how many rows have been handed over, whenever a quota holds the
   *     next back
   */
  void send(Iterable<Batch> rows, LongConsumer whileThrottled) throws IOException {
    largestBytes = 0;
    window.startBatch();
    long[] sent = {0};
    for (Batch batch : rows) {
      encoder.encode(
          batch,
          (topic, partition, key, value, headers) -> {
            sent[0]++;
            if (window.add(send(topic, partition, key, value, headers))) {
              awaitRoom(() -> whileThrottled.accept(sent[0]));
            }
          });
    }
  }

  /** Whether a quota holds the producer back. The first time, it says so. */
  boolean isThrottled() {
    boolean isActive = throttle.isActive();
    if (isActive && !warnedOfQuota) {
      warnedOfQuota = true;
      context.warn(Throttle.describe(options.connection(), writes()));
    }
    return isActive;
  }

  /** What it does, for messages. */
  String writes() {
    return "writes to " + target();
  }

  /** Throws if any record has failed so far. */
  void requireNoFailure() {
    Exception failure = window.firstFailure();
    if (failure != null) {
      throw new KafkaException(failure);
    }
  }

  /** Explains a failure of the producer, by the record that failed first if one did. */
  SegueException explain(KafkaException thrown) throws InterruptedIOException {
    Exception failure =
        thrown instanceof InterruptException
            ? thrown
            : requireNonNullElse(window.firstFailure(), thrown);
    String doing = "write to " + target();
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
    if (KafkaConnection.causeOf(failure, TimeoutException.class) != null && throttle.isActive()) {
      return new UnavailableException(
              "a write timed out. " + Throttle.describe(options.connection(), writes()), failure)
          .withNote("Raise the quota, or `delivery.timeout.ms` in `properties`.");
    }
    return OfflinePartitions.blame(
        options.connection().explain(doing, failure),
        options.connection(),
        options.topic() == null ? partitionCounts.keySet() : Set.of(options.topic()),
        partition -> true);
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

  private String target() {
    return options.topic() == null ? "the rows' topics" : "topic `" + options.topic() + "`";
  }

  private void awaitRoom(Runnable whileThrottled) {
    long answered = window.answeredBytes();
    long answeredNanos = System.nanoTime();
    for (boolean throttled = isThrottled(); window.isFull(throttled); throttled = isThrottled()) {
      requireNoFailure();
      if (throttled) {
        whileThrottled.run();
      }
      if (throttled || window.answeredBytes() != answered) {
        answered = window.answeredBytes();
        answeredNanos = System.nanoTime();
      } else if (System.nanoTime() - answeredNanos > longestSilence.toNanos()) {
        throw new TimeoutException("no record has been acknowledged");
      }
      try {
        Thread.sleep(1);
      } catch (InterruptedException e) {
        throw new InterruptException(e);
      }
    }
  }

  /** Returns the size of the key and the value. */
  @SuppressWarnings("FutureReturnValueIgnored") // The callback reports failed sends.
  private int send(
      String topic,
      @Nullable Integer partition,
      byte @Nullable [] key,
      byte @Nullable [] value,
      @Nullable List<Header> headers)
      throws IOException {
    if (partition != null || options.topic() == null) {
      requirePartition(topic, requireNonNullElse(partition, 0));
    }
    int bytes = (key == null ? 0 : key.length) + (value == null ? 0 : value.length);
    largestBytes = Math.max(largestBytes, bytes);
    producer().send(new ProducerRecord<>(topic, partition, key, value, headers), window);
    requireNoFailure();
    return bytes;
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
      return admin.require(topic).partitions().size();
    }
  }
}
