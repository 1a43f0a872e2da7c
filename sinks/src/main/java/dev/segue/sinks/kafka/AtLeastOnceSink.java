package dev.segue.sinks.kafka;

import dev.segue.kafka.KafkaConnection;
import dev.segue.model.connector.DeliveringSink;
import dev.segue.model.vector.Batch;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** Writes without transactions. A batch that a crash left in doubt is written again. */
final class AtLeastOnceSink implements DeliveringSink {
  private static final Duration DELIVERY_TIMEOUT = KafkaConnection.PATIENCE.multipliedBy(2);

  private final TopicWriter writer;

  AtLeastOnceSink(TopicWriter writer) {
    this.writer = writer;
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
    writer.checkTopic();
  }

  @Override
  public Recovery recovery() {
    return Recovery.REPLAY;
  }

  @Override
  public boolean start(String queryId, long lastCommitted, @Nullable Prepared inDoubt) {
    writer.open(Map.of("delivery.timeout.ms", String.valueOf(DELIVERY_TIMEOUT.toMillis())));
    return false;
  }

  @Override
  public void deliver(long batchId, Iterable<Batch> rows) throws IOException {
    try {
      writer.send(rows);
      writer.producer().flush();
      writer.requireNoFailure();
    } catch (KafkaException e) {
      throw writer.explain(e);
    }
  }

  @Override
  public void close() {
    writer.close();
  }
}
