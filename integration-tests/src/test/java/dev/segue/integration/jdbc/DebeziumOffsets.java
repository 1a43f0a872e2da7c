package dev.segue.integration.jdbc;

import io.debezium.config.Configuration;
import io.debezium.spi.storage.OffsetStore;
import io.debezium.spi.storage.OffsetStoreProvider;
import io.debezium.storage.kafka.KafkaConnectOffsetStoreAdapter;
import io.debezium.storage.kafka.offset.KafkaOffsetStoreConverter;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executors;
import org.apache.kafka.connect.storage.MemoryOffsetBackingStore;

/**
 * Keeps Debezium's offsets in memory. Its own store needs a class that Segue's newer Kafka client
 * has moved.
 */
public final class DebeziumOffsets implements OffsetStoreProvider {
  static final String NAME = "test";

  @Override
  public String getName() {
    return NAME;
  }

  @Override
  public OffsetStore create(Configuration configuration) {
    return new KafkaConnectOffsetStoreAdapter(
        new Store(),
        KafkaOffsetStoreConverter.jsonConverter(true),
        KafkaOffsetStoreConverter.jsonConverter(false));
  }

  private static final class Store extends MemoryOffsetBackingStore {
    @Override
    public void start() {
      executor = Executors.newSingleThreadExecutor();
    }

    @Override
    public void stop() {
      executor.shutdown();
    }

    @Override
    public Set<Map<String, Object>> connectorPartitions(String connector) {
      return Set.of();
    }
  }
}
