package dev.segue.api;

import dev.segue.api.internal.Encoding;
import dev.segue.api.internal.EngineValues;
import dev.segue.job.Output;
import dev.segue.job.StreamPlan;
import dev.segue.job.run.QueryObserver;
import dev.segue.job.run.RunOptions;
import dev.segue.job.run.RunningQuery;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Node;
import dev.segue.spi.sink.OutputMode;
import dev.segue.spi.step.Component;
import dev.segue.spi.step.OtherInput;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.StructBuilder;
import dev.segue.storage.ProcessFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Computes what a program makes of a batch's rows, as a query of its own that reads them all in one
 * batch.
 */
final class BatchQueries {
  private static final String SOURCE = "batchRows";
  private static final QueryOptions ONCE =
      new QueryOptions(null, null, null, null, "availableNow", null, Node.Entries.EMPTY);

  private BatchQueries() {}

  static StreamPlan planOf(StructType columns, Iterable<Batch> rows) {
    return StreamPlan.of(
        new StreamPlan.Read(
            new Component(
                SOURCE,
                PropertyTrees.entry("schema", PropertyTrees.text(columns.toDdl()))
                    .with("rows", PropertyTrees.attached(rows)))));
  }

  static <T> StreamPlan planOf(Encoding<T> encoding, List<T> values) {
    StructType columns = encoding.columns();
    StructBuilder rows = new StructBuilder(columns, Math.min(values.size(), Batch.ROWS));
    List<Batch> batches = new ArrayList<>();
    for (T value : values) {
      Object row = encoding.asRow(value);
      if (row == null) {
        throw new SegueException("a row cannot be null. Leave it out.");
      }
      rows.appendValue(EngineValues.fieldsOf(columns, row));
      if (rows.size() == Batch.ROWS) {
        batches.add(rows.buildBatch());
      }
    }
    batches.add(rows.buildBatch());
    return planOf(columns, batches);
  }

  /** The plan that gives a dataset's rows in one batch; empty if it is a stream. */
  static Optional<StreamPlan> batchOf(Dataset<?> rows) {
    StreamPlan plan = withTablesAsBatches(rows.plan());
    return Optional.of(rows.isTable() ? tableAsBatch(plan) : plan).filter(BatchQueries::isBatch);
  }

  /** A plan whose SQL reads its static tables as batches, if it reads nothing else. */
  static StreamPlan withTablesAsBatches(StreamPlan plan) {
    return plan.input() instanceof StreamPlan.Sql sql && streamsOf(sql).isEmpty()
        ? plan.withInput(
            sql.withViews(
                view ->
                    view.equals(Node.Entries.EMPTY) || SharedStreams.streamIn(view).isPresent()
                        ? view
                        : PropertyTrees.attached(rowsOf(view))))
        : plan;
  }

  private static StreamPlan tableAsBatch(StreamPlan table) {
    if (table.input() instanceof StreamPlan.Union union) {
      return table.withInput(
          union.withMembers(union.members().stream().map(BatchQueries::tableAsBatch).toList()));
    }
    return table.input() instanceof StreamPlan.Read read && !read.source().name().equals(SOURCE)
        ? rowsOf(PropertyTrees.table(table.withSteps(List.of()))).then(table.steps())
        : table;
  }

  /** Only a join reads a static table, so a single row is joined with all of it. */
  private static StreamPlan rowsOf(Node table) {
    StructType columns = StructType.of(new Field("_single", Primitive.BOOLEAN));
    return planOf(new Encoding<>(Row.class, columns, List.of()), List.of(Row.of(true)))
        .then(
            List.of(
                new Component(
                    "join",
                    PropertyTrees.entry(OtherInput.KEY, table)
                        .with("condition", PropertyTrees.expression(Column.of(true)))),
                new Component("drop", PropertyTrees.texts(columns.names()))));
  }

  private static List<StreamPlan> streamsOf(StreamPlan.Sql sql) {
    return sql.views().entrySet().stream()
        .filter(view -> mentions(sql.text(), view.getKey()))
        .flatMap(view -> SharedStreams.streamIn(view.getValue()).stream())
        .toList();
  }

  /** Whether it reads nothing but batches' rows and the static tables that they are joined with. */
  private static boolean isBatch(StreamPlan plan) {
    if (!plan.steps().stream()
        .allMatch(
            step -> SharedStreams.otherStream(step).map(BatchQueries::isBatch).orElse(true))) {
      return false;
    }
    if (plan.input() instanceof StreamPlan.Union union) {
      return union.members().stream().allMatch(BatchQueries::isBatch);
    }
    if (plan.input() instanceof StreamPlan.Sql sql) {
      List<StreamPlan> streams = streamsOf(sql);
      return !streams.isEmpty() && streams.stream().allMatch(BatchQueries::isBatch);
    }
    return plan.input() instanceof StreamPlan.Read read && read.source().name().equals(SOURCE);
  }

  static Rows collect(Dataset<?> rows) {
    Session session = rows.session();
    StreamPlan plan =
        batchOf(rows)
            .orElseThrow(
                () ->
                    new AnalysisException(
                        "only a batch's rows can be shown, counted, collected or written at once. Use `writeStream()`, with `foreachBatch` or the `memory` format."));
    MemoryTable result = new MemoryTable();
    Component sink =
        new Component(
            "memory", PropertyTrees.entry("receiver", PropertyTrees.attached(result.receiver())));
    // In its only batch, update mode gives each group of an aggregate once.
    run(session, new Output("", plan, sink, OutputMode.UPDATE), null);
    return result.rows(session);
  }

  /** Sinks need a checkpoint, which here lasts as long as the write. */
  static void write(Session session, Output output) {
    try (ProcessFolder checkpoint = ProcessFolder.create("write")) {
      run(session, output, checkpoint.path().resolve("checkpoint").toString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void run(Session session, Output output, @Nullable String checkpoint) {
    // The rows are in this process, and the limits of the query around them are not theirs.
    RunOptions options =
        session.runOptions().toBuilder()
            .master(null)
            .state(RunOptions.StateBackend.MEMORY)
            .maxBatches(Long.MAX_VALUE)
            .finish(false)
            .build();
    RunningQuery query =
        AnalysisException.translating(
            () ->
                session
                    .engine()
                    .start(
                        session.job(List.of(output), ONCE, checkpoint),
                        options,
                        new QueryObserver() {}));
    try {
      query.awaitEnd(Duration.ofNanos(Long.MAX_VALUE));
    } catch (InterruptedException e) {
      query.requestStop();
      throw StreamingQueryException.interrupted(e);
    }
    if (query.failure().isPresent()) {
      throw new StreamingQueryException(query.failure().get());
    }
  }

  static boolean mentions(String sql, String name) {
    return Pattern.compile("(?iu)(?<!\\w)" + Pattern.quote(name) + "(?!\\w)").matcher(sql).find();
  }
}
