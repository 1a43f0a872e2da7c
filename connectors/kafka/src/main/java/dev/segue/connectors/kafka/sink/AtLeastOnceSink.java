package dev.segue.connectors.kafka.sink;

import dev.segue.spi.sink.Sink;
import java.io.IOException;
import java.util.Map;
import org.apache.kafka.common.KafkaException;

/** Writes without transactions. A batch that a crash left in doubt is written again. */
final class AtLeastOnceSink implements Sink {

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
    writer.check();
  }

  @Override
  public boolean start(Run run) throws IOException {
    writer.open(Map.of("delivery.timeout.ms", String.valueOf(writer.longestSilence().toMillis())));
    return false;
  }

  @Override
  public boolean takesRowsInTasks() {
    return true;
  }

  @Override
  public void commit(Commit batch) throws IOException {
    try {
      writer.send(batch.rows(), sent -> {});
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
