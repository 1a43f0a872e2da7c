package dev.segue.integration.kafka;

import dev.segue.model.connector.DeliveringSink;
import dev.segue.model.connector.Resources;
import dev.segue.model.connector.Sink;
import dev.segue.model.connector.SinkContext;
import dev.segue.model.expression.Expression;
import dev.segue.model.plan.OutputMode;
import dev.segue.model.tree.Node;
import dev.segue.model.type.Field;
import dev.segue.model.type.Primitive;
import dev.segue.model.type.StructType;
import dev.segue.model.vector.Batch;
import dev.segue.sinks.kafka.KafkaSinkDefinition;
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
final class SinkDriver extends Surroundings implements SinkContext, AutoCloseable {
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

  DeliveringSink create() {
    KafkaSinkDefinition definition = new KafkaSinkDefinition();
    DeliveringSink sink = (DeliveringSink) definition.create(options(definition, given), this);
    made.add(sink);
    return sink;
  }

  /** Starts a run, and prepares its first batch. */
  DeliveringSink start(long lastCommitted) throws IOException {
    DeliveringSink sink = create();
    sink.start(queryId, lastCommitted, null);
    note = sink.prepare(lastCommitted + 1, rows(0, 1));
    return sink;
  }

  /** Starts a new run as after a crash in a batch, and tells whether Kafka has that batch. */
  boolean recover(long batchId) throws IOException {
    return create()
        .start(queryId, batchId - 1, new DeliveringSink.Prepared(batchId, Instant.now(), note));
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
  public Computed compile(Expression expression) {
    throw new AssertionError("these sinks have no key");
  }

  @Override
  public void close() {
    made.forEach(Resources::discard);
  }
}
