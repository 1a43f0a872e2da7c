package dev.segue.connectors.kafka.source.fetch;

import dev.segue.connectors.kafka.client.KafkaConnection;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.ClusterResource;
import org.apache.kafka.common.ClusterResourceListener;
import org.apache.kafka.common.serialization.ByteBufferDeserializer;

/**
 * Creates consumers that join no group, never reset their offsets, and return views of the fetched
 * bytes instead of copies.
 */
public final class Consumers {
  private static final Map<String, String> SETTINGS =
      Map.of(
          "isolation.level", "read_committed",
          "auto.offset.reset", "none",
          "enable.auto.commit", "false",
          "allow.auto.create.topics", "false",
          "receive.buffer.bytes", "-1");

  private Consumers() {}

  public static KafkaConsumer<ByteBuffer, ByteBuffer> open(
      KafkaConnection connection, Map<String, String> more) {
    return open(connection, more, () -> {});
  }

  /** The same, with an action for whenever the consumer learns of its topics anew. */
  static KafkaConsumer<ByteBuffer, ByteBuffer> open(
      KafkaConnection connection, Map<String, String> more, Runnable onMetadata) {
    Map<String, String> settings = new HashMap<>(SETTINGS);
    settings.putAll(more);
    return connection.client(
        settings,
        all -> new KafkaConsumer<>(all, new Listening(onMetadata), new ByteBufferDeserializer()));
  }

  /** A consumer tells only its plug-ins of new metadata. */
  private static final class Listening extends ByteBufferDeserializer
      implements ClusterResourceListener {
    private final Runnable onMetadata;

    Listening(Runnable onMetadata) {
      this.onMetadata = onMetadata;
    }

    @Override
    public void onUpdate(ClusterResource cluster) {
      onMetadata.run();
    }
  }
}
