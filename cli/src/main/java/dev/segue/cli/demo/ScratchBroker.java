package dev.segue.cli.demo;

import dev.segue.broker.LocalBroker;
import dev.segue.connectors.kafka.client.KafkaConnection;
import dev.segue.storage.NativeLibraries;
import dev.segue.storage.ProcessFolder;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;

/** A broker whose data lives in a temporary folder, and goes with it. */
record ScratchBroker(ProcessFolder folder, LocalBroker broker) implements Closeable {
  /** Starts one on a port, or with 0 on any free one. */
  static ScratchBroker start(int port) throws IOException {
    NativeLibraries.confine();
    ProcessFolder folder = ProcessFolder.create("broker");
    try {
      return new ScratchBroker(
          folder, LocalBroker.start(folder.path().resolve("broker"), port, Map.of()));
    } catch (IOException | RuntimeException e) {
      folder.close();
      throw e;
    }
  }

  KafkaConnection connection() {
    return new KafkaConnection(broker.bootstrapServers(), Map.of());
  }

  void createTopic(String name, int partitions) throws IOException {
    try (Admin admin = connection().client(Map.of(), Admin::create)) {
      admin.createTopics(List.of(new NewTopic(name, partitions, (short) 1))).all().get();
    } catch (ExecutionException | InterruptedException e) {
      throw connection().explain("create topic `" + name + "`", e);
    }
  }

  @Override
  public void close() throws IOException {
    KafkaConnection.close(broker);
    folder.close();
  }
}
