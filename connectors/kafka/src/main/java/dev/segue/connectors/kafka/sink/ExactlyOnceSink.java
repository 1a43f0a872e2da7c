package dev.segue.connectors.kafka.sink;

import static java.util.Objects.requireNonNull;

import dev.segue.connectors.kafka.client.ClusterAdmin;
import dev.segue.connectors.kafka.client.KafkaConnection;
import dev.segue.connectors.kafka.client.Throttle;
import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeWriter;
import dev.segue.spi.sink.Sink;
import dev.segue.spi.vector.Batch;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.LongConsumer;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Writes each batch in one transaction, together with a {@link Marker}. After a crash the marker
 * tells whether Kafka has the batch.
 *
 * <p>A marker is stored before the first batch too. So a batch in doubt that has none was written
 * too long ago, and is not taken for one that failed.
 */
final class ExactlyOnceSink implements Sink {
  private static final int COMMIT_ATTEMPTS = 3;
  private static final int THROTTLED_ATTEMPTS = 6;
  private static final Duration KAFKAS_TRANSACTION_TIMEOUT = Duration.ofMinutes(1);

  /** The part of its timeout within which a transaction should have sent its rows. */
  private static final double USABLE_TIME = 0.75;

  private final KafkaSinkOptions options;
  private final TopicWriter writer;
  private final ConnectorContext context;
  private final Set<String> markedTopics = new HashSet<>();
  private final ExecutorService flusher =
      Executors.newSingleThreadExecutor(
          work -> {
            Thread thread = new Thread(work, "kafka-producer-flush");
            thread.setDaemon(true);
            return thread;
          });
  private @Nullable String cluster;
  private @Nullable ConsumerGroupMetadata group;
  private boolean isInTransaction;

  ExactlyOnceSink(KafkaSinkOptions options, TopicWriter writer, ConnectorContext context) {
    this.options = options;
    this.writer = writer;
    this.context = context;
  }

  @Override
  public String description() {
    return writer.description();
  }

  @Override
  public String destination() {
    return writer.destination();
  }

  @Override
  public void check(String queryId) throws IOException {
    writer.check();
  }

  @Override
  public Recovery recovery() {
    return Recovery.ASK;
  }

  @Override
  public boolean start(Run run) throws IOException {
    String queryId = run.queryId();
    long lastCommitted = run.lastCommitted();
    InDoubt inDoubt = run.inDoubt();
    String id = Marker.id(options.idPrefix(), queryId, options.topic());
    boolean delivered;
    try (ClusterAdmin admin = new ClusterAdmin(options.connection())) {
      Markers markers = new Markers(options.connection(), admin, context);
      cluster = admin.clusterId();
      group = markers.group(id);
      MarkerRecovery recovery = new MarkerRecovery(options, queryId, cluster, admin, markers);
      // Refuse a stale checkpoint first: opening transactions would fence the run that is ahead of
      // it.
      recovery.refuseIfAhead(inDoubt == null ? lastCommitted : inDoubt.batchId());
      openTransactions(id);
      delivered = inDoubt != null && recovery.wasDelivered(inDoubt);
      recovery.refuseIfAhead(delivered ? lastCommitted + 1 : lastCommitted);
      markedTopics.addAll(markers.lastBatches(id).keySet());
    }
    if (options.topic() != null) {
      ensureMarker(options.topic(), lastCommitted);
    }
    return delivered;
  }

  @Override
  public Node prepare(Commit batch) throws IOException {
    String topic = writer.firstTopic(batch.rows());
    ensureMarker(topic, batch.batchId() - 1);
    return NodeWriter.write(marker(topic));
  }

  /**
   * The rows leave now, while the batch is being logged. A flush has no time limit, so another
   * thread makes it, and the commit does the waiting.
   */
  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The commit reports failed sends.
  public void begin(Commit batch) throws IOException {
    send(batch);
    flusher.submit(writer.producer()::flush);
  }

  @Override
  public void commit(Commit batch) throws IOException {
    if (!isInTransaction) {
      send(batch);
    }
    commitTransaction();
  }

  @Override
  public void close() {
    flusher.shutdownNow();
    writer.close();
  }

  /** Makes the producer, which fences earlier runs and ends their open transaction. */
  private void openTransactions(String id) throws IOException {
    writer.open(Map.of("transactional.id", id));
    try {
      writer.producer().initTransactions();
    } catch (KafkaException e) {
      throw options.connection().explain("start transactions as `" + id + "`", e);
    }
  }

  private Marker marker(String topic) {
    return new Marker(requireNonNull(cluster), requireNonNull(group).groupId(), topic);
  }

  private void ensureMarker(String topic, long lastBatch) throws IOException {
    if (markedTopics.add(topic)) {
      beginTransaction(marker(topic), lastBatch, List.of());
      commitTransaction();
    }
  }

  private void send(Commit batch) throws IOException {
    beginTransaction(marker(writer.firstTopic(batch.rows())), batch.batchId(), batch.rows());
  }

  private void beginTransaction(Marker marker, long batchId, Iterable<Batch> rows)
      throws IOException {
    KafkaProducer<byte[], byte[]> producer = writer.producer();
    try {
      long startNanos = System.nanoTime();
      producer.beginTransaction();
      isInTransaction = true;
      // The marker goes first: if the last transaction is still closing, this request is retried
      // sooner than records would be.
      persist(
          1,
          () ->
              producer.sendOffsetsToTransaction(
                  Map.of(marker.partition(), new OffsetAndMetadata(batchId + 1)),
                  requireNonNull(group)));
      writer.send(rows, pace(rows, startNanos));
    } catch (KafkaException e) {
      throw writer.explain(e);
    }
  }

  private void commitTransaction() throws IOException {
    try {
      // A commit that timed out may have happened, so it is asked for again and never aborted. In
      // the end recovery asks the marker.
      persist(COMMIT_ATTEMPTS, writer.producer()::commitTransaction);
      isInTransaction = false;
    } catch (KafkaException e) {
      throw writer.explain(e);
    }
  }

  /** Gives a throttled batch up once it is plain that its transaction would expire. */
  private LongConsumer pace(Iterable<Batch> rows, long startNanos) {
    KafkaConnection connection = options.connection();
    double usableMillis =
        USABLE_TIME
            * (double)
                connection
                    .duration("transaction.timeout.ms", KAFKAS_TRANSACTION_TIMEOUT)
                    .toMillis();
    long[] total = {0};
    return sent -> {
      Duration time = Duration.ofNanos(System.nanoTime() - startNanos);
      if (total[0] == 0) {
        rows.forEach(batch -> total[0] += batch.size());
      }
      double done = (double) sent / (double) total[0];
      if ((double) time.toMillis() > done * usableMillis
          && time.compareTo(connection.patience()) > 0) {
        throw Throttle.giveUp(connection, writer.writes(), done, time)
            .withNote(
                "One batch does not fit into a transaction. Raise the quota, or `transaction.timeout.ms` in `properties`.");
      }
    };
  }

  /** Repeats a call that timed out, which the producer then goes on waiting for. */
  private void persist(int attempts, Runnable call) {
    for (int attempt = 1; ; attempt++) {
      try {
        call.run();
        return;
      } catch (TimeoutException e) {
        if (attempt >= (writer.isThrottled() ? THROTTLED_ATTEMPTS : attempts)) {
          throw e;
        }
      }
    }
  }
}
