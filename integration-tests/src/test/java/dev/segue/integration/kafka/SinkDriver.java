package dev.segue.integration.kafka;

import dev.segue.connectors.kafka.sink.KafkaSinkDefinition;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Kernel;
import dev.segue.spi.option.Node;
import dev.segue.spi.sink.OutputMode;
import dev.segue.spi.sink.Sink;
import dev.segue.spi.sink.SinkContext;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.testkit.KafkaBroker;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes Kafka sinks for rows of one column, {@code id}, and closes them all at the end. */
final class SinkDriver extends TestConnectorContext implements SinkContext, AutoCloseable {
  private static final StructType SCHEMA = StructType.of(new Field("id", Primitive.INT));

  final String queryId = UUID.randomUUID().toString();
  private final Map<String, Object> given = new HashMap<>();
  private final List<Sink> made = new ArrayList<>();
  private Node note;

  SinkDriver(KafkaBroker broker, String topic) {
    with("bootstrapServers", broker.bootstrapServers()).with("topic", topic);
  }

  /** One batch with the ids from one up to another. */
  static List<Batch> rows(int from, int to) {
    return List.of(Batch.of(SCHEMA, IntStream.range(from, to).mapToObj(List::of).toList()));
  }

  /**
   * Rows that run an action once they have all been handed to the producer, just before the commit.
   */
  static Iterable<Batch> rowsThen(int from, int to, Runnable action) {
    return () ->
        Stream.concat(
                rows(from, to).stream(),
                Stream.of(action)
                    .map(
                        last -> {
                          last.run();
                          return rows(0, 0).get(0);
                        }))
            .iterator();
  }

  SinkDriver with(String key, Object value) {
    given.put(key, value);
    return this;
  }

  Sink create() {
    KafkaSinkDefinition definition = new KafkaSinkDefinition();
    Sink sink = definition.create(options(definition, given), this);
    made.add(sink);
    return sink;
  }

  /** Starts a run, and prepares its first batch. */
  Sink start(long lastCommitted) throws IOException {
    Sink sink = create();
    sink.start(new Sink.Run(queryId, 1, lastCommitted, null));
    note = sink.prepare(Sink.Commit.ofRows(lastCommitted + 1, rows(0, 1)));
    return sink;
  }

  /** Starts a new run as after a crash in a batch, and tells whether Kafka has that batch. */
  boolean recover(long batchId) throws IOException {
    return create()
        .start(
            new Sink.Run(queryId, 2, batchId - 1, new Sink.InDoubt(batchId, Instant.now(), note)));
  }

  @Override
  public StructType schema() {
    return SCHEMA;
  }

  @Override
  public OutputMode outputMode() {
    return OutputMode.APPEND;
  }

  @Override
  public Kernel compile(Expression expression) {
    throw new AssertionError("these sinks have no key");
  }

  @Override
  public void close() {
    made.forEach(Resources::discard);
  }
}
