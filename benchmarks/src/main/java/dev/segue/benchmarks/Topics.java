package dev.segue.benchmarks;

import dev.segue.broker.LocalBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** The benchmarks' own broker, and its topics. */
final class Topics implements AutoCloseable {
  static final int PARTITIONS = 4;
  private static final String SCRATCH = "scratch-";

  private final Path folder;
  private final LocalBroker broker;
  private final Admin admin;

  Topics(Path folder) throws IOException {
    this.folder = folder;
    broker = LocalBroker.start(folder, 0, Map.of());
    admin = Admin.create(Map.of("bootstrap.servers", servers()));
  }

  String servers() {
    return broker.bootstrapServers();
  }

  /** Where the broker keeps a topic's partitions. */
  List<Path> foldersOf(String topic) throws IOException {
    try (Stream<Path> all = Files.list(folder)) {
      return all.filter(log -> log.getFileName().toString().startsWith(topic + "-")).toList();
    }
  }

  /** Makes an empty topic that is deleted at the end, with any topic named after it. */
  String scratch() throws IOException, InterruptedException {
    return create(SCRATCH);
  }

  /** Makes a topic that holds a table of events as JSON, and returns its name. */
  @SuppressWarnings("FutureReturnValueIgnored") // The callback reports failed sends.
  String fill(Database database, String events) throws IOException, InterruptedException {
    String topic = create("events-");
    AtomicInteger sent = new AtomicInteger();
    AtomicReference<Exception> failure = new AtomicReference<>();
    try (KafkaProducer<String, String> producer = producer(Duration.ofMillis(20))) {
      database.forEach(
          "SELECT epoch_ms(ts), %s FROM %s".formatted(EventSql.JSON, events),
          row -> {
            producer.send(
                new ProducerRecord<>(
                    topic,
                    sent.getAndIncrement() % PARTITIONS,
                    row.getLong(1),
                    null,
                    row.getString(2)),
                (metadata, error) -> failure.compareAndSet(null, error));
          });
    }
    if (failure.get() != null) {
      throw new IOException("cannot fill a topic", failure.get());
    }
    return topic;
  }

  /** One request at a time, since a new topic may refuse the first and then take the second. */
  KafkaProducer<String, String> producer(Duration linger) {
    return new KafkaProducer<>(
        Map.of(
            "bootstrap.servers",
            servers(),
            "linger.ms",
            linger.toMillis(),
            "batch.size",
            256 << 10,
            "send.buffer.bytes",
            -1,
            "max.in.flight.requests.per.connection",
            1),
        new StringSerializer(),
        new StringSerializer());
  }

  /** Reads a topic's committed records from its start. */
  KafkaConsumer<String, String> consumer(String topic) {
    KafkaConsumer<String, String> consumer =
        new KafkaConsumer<>(
            Map.of(
                "bootstrap.servers",
                servers(),
                "isolation.level",
                "read_committed",
                "auto.offset.reset",
                "earliest"),
            new StringDeserializer(),
            new StringDeserializer());
    consumer.assign(
        IntStream.range(0, PARTITIONS)
            .mapToObj(partition -> new TopicPartition(topic, partition))
            .toList());
    return consumer;
  }

  /** Every committed value of a topic. */
  List<String> values(String topic) {
    List<String> values = new ArrayList<>();
    try (KafkaConsumer<String, String> consumer = consumer(topic)) {
      Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment());
      while (ends.entrySet().stream()
          .anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
        consumer.poll(Duration.ofMillis(100)).forEach(record -> values.add(record.value()));
      }
    }
    return values;
  }

  @Override
  public void close() throws IOException {
    try (broker;
        admin) {
      List<String> scratch =
          admin.listTopics().names().get().stream()
              .filter(name -> name.startsWith(SCRATCH))
              .toList();
      admin.deleteTopics(scratch).all().get();
    } catch (ExecutionException e) {
      throw new IOException("cannot delete the scratch topics", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private String create(String prefix) throws IOException, InterruptedException {
    String name = prefix + UUID.randomUUID();
    try {
      admin.createTopics(List.of(new NewTopic(name, PARTITIONS, (short) 1))).all().get();
    } catch (ExecutionException e) {
      throw new IOException("cannot create a topic", e);
    }
    return name;
  }
}
