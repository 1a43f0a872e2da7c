package dev.segue.connectors.kafka.source;

import dev.segue.connectors.kafka.client.ClusterAdmin;
import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.error.SegueException;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Copies committed offsets to a group, for lag monitors. It never delays a batch, and never stops
 * the query.
 */
final class LagReporter implements AutoCloseable {
  private static final Duration INTERVAL = Duration.ofSeconds(1);
  private static final Duration LAST_WAIT = Duration.ofSeconds(2);

  private final String group;
  private final ClusterAdmin admin;
  private final ConnectorContext context;
  private Map<TopicPartition, OffsetAndMetadata> unsent = Map.of();
  private @Nullable Future<Void> request;
  private long sentNanos = System.nanoTime() - INTERVAL.toNanos();
  private boolean warned;

  LagReporter(String group, ClusterAdmin admin, ConnectorContext context) {
    this.group = group;
    this.admin = admin;
    this.context = context;
  }

  void committed(List<Partition> partitions) throws IOException {
    unsent = new HashMap<>();
    for (Partition partition : partitions) {
      unsent.put(partition.id, new OffsetAndMetadata(partition.next));
    }
    sendIfDue();
  }

  void sendIfDue() throws IOException {
    if (settle(Duration.ZERO) && System.nanoTime() - sentNanos >= INTERVAL.toNanos()) {
      send();
    }
  }

  @Override
  public void close() throws IOException {
    if (settle(LAST_WAIT)) {
      send();
      settle(LAST_WAIT);
    }
  }

  private void send() {
    if (!unsent.isEmpty()) {
      request = admin.requestCommit(group, unsent);
      unsent = Map.of();
      sentNanos = System.nanoTime();
    }
  }

  /** Tells whether the last request has ended, and warns of the first that failed. */
  private boolean settle(Duration most) throws IOException {
    if (request != null && admin.arrives(request, most)) {
      try {
        admin.await("copy offsets to group `" + group + "`", request);
      } catch (SegueException e) {
        if (!warned) {
          context.warn(e.getMessage());
        }
        warned = true;
      }
      request = null;
    }
    return request == null;
  }
}
