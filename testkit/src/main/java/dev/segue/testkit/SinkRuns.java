package dev.segue.testkit;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.expression.Environment;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Kernel;
import dev.segue.spi.option.Node;
import dev.segue.spi.sink.OutputMode;
import dev.segue.spi.sink.Sink;
import dev.segue.spi.sink.SinkContext;
import dev.segue.spi.sink.SinkDefinition;
import dev.segue.spi.sink.SinkWriter;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Values;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Calls a sink as the engine does, in runs that share a checkpoint. */
final class SinkRuns<O extends Record> implements AutoCloseable {
  static final StructType SCHEMA =
      StructType.of(new Field("id", Primitive.BIGINT), new Field("text", Primitive.STRING));

  private final SinkDefinition<O> definition;
  private final O options;
  private final Context context = new Context();
  private final String queryId = UUID.randomUUID().toString();
  private final List<Sink> open = new ArrayList<>();
  private long epoch;
  private long lastCommitted = -1;
  private @Nullable Logged inDoubt;

  /** What the checkpoint holds of a batch, until the sink is known to have it. */
  private record Logged(Sink.Commit batch, Instant time, @Nullable Node note) {}

  SinkRuns(SinkDefinition<O> definition, Map<String, ?> options) {
    this.definition = definition;
    this.options = ContractContext.readOptions(definition, options);
  }

  Sink sink() {
    return open.get(open.size() - 1);
  }

  /**
   * Starts a new run, which settles any batch in doubt. Earlier runs stay open until {@link
   * #crash}.
   */
  void start() throws IOException {
    Logged owed = inDoubt;
    open.add(definition.create(options, context));
    sink().check(queryId);
    sink().refuseIfAhead(queryId, owed == null ? lastCommitted : owed.batch().batchId());
    boolean has =
        sink()
            .start(
                new Sink.Run(
                    queryId,
                    ++epoch,
                    lastCommitted,
                    owed == null
                        ? null
                        : new Sink.InDoubt(owed.batch().batchId(), owed.time(), owed.note())));
    if (owed != null) {
      if (!has) {
        sink().commit(owed.batch());
      }
      settle(owed.batch());
    }
    sink().discardUncommitted();
  }

  void crash() {
    open.forEach(Resources::discard);
    open.clear();
  }

  /**
   * Stages the next batch as two tasks, each after one attempt that was abandoned and one whose
   * result was lost.
   */
  Sink.Commit stage(List<Long> ids) throws IOException {
    long batchId = lastCommitted + 1;
    List<Batch> tasks =
        List.of(
            rows(ids.subList(0, ids.size() / 2)), rows(ids.subList(ids.size() / 2, ids.size())));
    Optional<SinkWriter.Factory> writers = sink().writers();
    if (writers.isEmpty()) {
      return Sink.Commit.ofRows(batchId, tasks);
    }
    SinkWriter.Factory factory = ContractContext.shipped(writers.get(), SinkWriter.Factory.class);
    List<String> staged = new ArrayList<>();
    for (int task = 0; task < tasks.size(); task++) {
      try (SinkWriter abandoned = factory.open(context, batchId, task)) {
        abandoned.write(tasks.get(task));
      }
      attempt(factory, batchId, task, tasks.get(task));
      attempt(factory, batchId, task, tasks.get(task)).ifPresent(staged::add);
    }
    return Sink.Commit.ofStaged(batchId, staged);
  }

  /** Commits a batch in the checkpoint, which leaves it in doubt. */
  void log(Sink.Commit batch) throws IOException {
    inDoubt = new Logged(batch, Instant.now(), ContractContext.stored(sink().prepare(batch)));
  }

  /** Notes that the sink has a batch. */
  void settle(Sink.Commit batch) {
    lastCommitted = batch.batchId();
    inDoubt = null;
  }

  void publish() throws IOException {
    if (sink().publishesAt().isPresent()) {
      sink().publish();
      ContractContext.require(
          sink().publishesAt().isEmpty(), "`publishesAt` must be empty after `publish`");
    }
  }

  @Override
  public void close() throws IOException {
    crash();
    context.close();
  }

  private Optional<String> attempt(SinkWriter.Factory factory, long batchId, int task, Batch rows)
      throws IOException {
    try (SinkWriter writer = factory.open(context, batchId, task)) {
      writer.write(rows);
      return writer.finish();
    }
  }

  private static Batch rows(List<Long> ids) {
    return Batch.of(SCHEMA, ids.stream().map(id -> List.<Object>of(id, "row " + id)).toList());
  }

  private static final class Context extends ContractContext implements SinkContext {
    Context() {
      super(Clock.systemUTC());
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
      return new ExpressionCompiler(
              SCHEMA, new Environment(List.of(), () -> Values.micros(clock().instant())))
          .compile(expression);
    }
  }
}
