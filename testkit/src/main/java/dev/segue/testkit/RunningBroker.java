package dev.segue.testkit;

import static java.util.Objects.requireNonNull;

import dev.segue.broker.LocalBroker;
import dev.segue.broker.TemporaryFolder;
import dev.segue.connectors.kafka.client.KafkaConnection;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** A broker that tests use, with its folder and the clients that the helpers keep. */
final class RunningBroker implements AutoCloseable {
  private final KafkaConnection connection;
  private final @Nullable LocalBroker local;
  private final @Nullable TemporaryFolder folder;
  private @Nullable Admin admin;
  private @Nullable KafkaProducer<byte[], byte[]> producer;

  private RunningBroker(
      String servers, @Nullable LocalBroker local, @Nullable TemporaryFolder folder) {
    this.connection = new KafkaConnection(servers, Map.of("retry.backoff.ms", "10"));
    this.local = local;
    this.folder = folder;
  }

  static RunningBroker start(Map<String, String> passwords) {
    try {
      TemporaryFolder folder = TemporaryFolder.create("segue-broker");
      LocalBroker broker = LocalBroker.start(folder.path(), 0, passwords);
      return new RunningBroker(broker.bootstrapServers(), broker, folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** One that something else has started. */
  static RunningBroker at(String servers) {
    return new RunningBroker(servers, null, null);
  }

  String servers() {
    return connection.servers();
  }

  LocalBroker local() {
    return requireNonNull(local);
  }

  synchronized Admin admin() {
    if (admin == null) {
      admin = connection.client(Map.of(), Admin::create);
    }
    return admin;
  }

  synchronized KafkaProducer<byte[], byte[]> producer() {
    if (producer == null) {
      producer = newProducer(Map.of("max.request.size", String.valueOf(16 << 20)));
    }
    return producer;
  }

  KafkaProducer<byte[], byte[]> newProducer(Map<String, String> settings) {
    return connection.client(
        settings,
        all -> new KafkaProducer<>(all, new ByteArraySerializer(), new ByteArraySerializer()));
  }

  KafkaConsumer<byte[], byte[]> newConsumer() {
    Map<String, String> settings =
        Map.of(
            "isolation.level",
            "read_committed",
            "auto.offset.reset",
            "earliest",
            "allow.auto.create.topics",
            "false",
            "fetch.max.wait.ms",
            "10");
    return connection.client(
        settings,
        all -> new KafkaConsumer<>(all, new ByteArrayDeserializer(), new ByteArrayDeserializer()));
  }

  /**
   * A producer remembers each partition's sequence numbers, which a recreated topic does not know.
   */
  synchronized void closeProducer() {
    if (producer != null) {
      producer.close(Duration.ofSeconds(1));
      producer = null;
    }
  }

  synchronized void closeClients() {
    closeProducer();
    if (admin != null) {
      admin.close(Duration.ofSeconds(1));
      admin = null;
    }
  }

  @Override
  public void close() throws IOException {
    try (folder;
        local) {
      closeClients();
    }
  }
}
