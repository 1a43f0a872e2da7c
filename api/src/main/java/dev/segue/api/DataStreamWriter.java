package dev.segue.api;

import static java.util.Objects.requireNonNullElse;

import dev.segue.api.internal.BatchReceiver;
import dev.segue.api.internal.Encoding;
import dev.segue.job.Job;
import dev.segue.job.Output;
import dev.segue.job.StreamPlan;
import dev.segue.job.run.RunOptions;
import dev.segue.job.run.TestHooks;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.step.Component;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Describes a sink, and starts the query.
 *
 * @param <T> what the rows are seen as
 */
@SuppressWarnings("overloads") // For rows, a lambda becomes the more specific ForeachBatchFunction.
public final class DataStreamWriter<T> {
  private static final String MEMORY = "memory";
  private static final String FOREACH_BATCH = "foreachBatch";
  private static final String RECEIVER = "receiver";

  private final Session session;
  private final StreamPlan plan;
  private final Encoding<T> encoding;
  private final Map<String, Node> options = new LinkedHashMap<>();
  private String format = "parquet";
  private @Nullable ForeachBatchFunction function;
  private TestHooks hooks = TestHooks.NONE;

  DataStreamWriter(Session session, StreamPlan plan, Encoding<T> encoding) {
    this.encoding = encoding;
    this.session = session;
    this.plan = plan;
  }

  /**
   * The kind of sink: {@code parquet} (the default), {@code json}, {@code csv}, {@code text},
   * {@code kafka}, {@code console}, a user's, or {@code memory}, whose rows {@link Session#table}
   * gives under the query's name.
   */
  public DataStreamWriter<T> format(String name) {
    format = name;
    return this;
  }

  /**
   * Sets an option of the sink, as {@link DataStreamReader#option} does, or one of the query:
   * {@code checkpointLocation}, {@code rejects}, {@code retryFor}, {@code trigger} or {@code
   * outputMode}, each of which may be a param.
   */
  public DataStreamWriter<T> option(String key, Object value) {
    if (value instanceof TestHooks given) {
      hooks = given;
    } else if (!SparkProperties.isTuningOption(key)) {
      PropertyTrees.putOption(options, QueryOptions.spell(key), value);
    }
    return this;
  }

  /** Sets several options. */
  public DataStreamWriter<T> options(Map<String, ?> values) {
    values.forEach(this::option);
    return this;
  }

  /** Writes files into one {@code key=value} folder for each value of some columns. */
  public DataStreamWriter<T> partitionBy(String... columns) {
    return option("partitionBy", columns);
  }

  /**
   * The name in progress and metrics; by default the session's. Active queries cannot share a name
   * that was given.
   */
  public DataStreamWriter<T> queryName(String name) {
    return option("queryName", name);
  }

  /** Which rows of an aggregate each batch writes; by default {@code APPEND}. */
  public DataStreamWriter<T> outputMode(OutputMode outputMode) {
    return option("outputMode", outputMode);
  }

  /** As {@link #outputMode(OutputMode)}: {@code append}, {@code update} or {@code complete}. */
  public DataStreamWriter<T> outputMode(String outputMode) {
    return outputMode(
        AnalysisException.translating(
            () -> NodeReader.read(Node.scalar(outputMode), OutputMode.class)));
  }

  /**
   * When batches run. By default they run as data arrives, or every ten seconds for a file sink.
   */
  public DataStreamWriter<T> trigger(Trigger when) {
    return option("trigger", when.toString());
  }

  /** Hands each batch's rows to a function. */
  public DataStreamWriter<T> foreachBatch(ForeachBatchFunction receiver) {
    function = receiver;
    return format(FOREACH_BATCH);
  }

  /** Hands each batch to a function, as a dataset. */
  public DataStreamWriter<T> foreachBatch(VoidFunction2<Dataset<T>, Long> receiver) {
    return foreachBatch((Rows rows, long batchId) -> receiver.call(rows.as(encoding), batchId));
  }

  /** Hands each row to a writer, on the query's thread. */
  public DataStreamWriter<T> foreach(ForeachWriter<T> writer) {
    return foreachBatch((Rows rows, long batchId) -> writer.write(batchId, rows.values(encoding)));
  }

  /** Starts the query, writing to a folder. */
  public StreamingQuery start(String path) {
    return option("path", path).start();
  }

  /**
   * Analyses the query, checks its sources, sink and checkpoint, and starts its batches on another
   * thread.
   *
   * @throws AnalysisException if it is refused; nothing has been committed then
   */
  public StreamingQuery start() {
    return AnalysisException.translating(this::launch);
  }

  /**
   * Starts the query, adding to a table in the folder {@code spark.sql.warehouse.dir}. A missing
   * table is made.
   */
  public StreamingQuery toTable(String name) {
    return AnalysisException.translating(
        () -> into(name, session.warehouse().admit(name, asTable())).launch());
  }

  /** The table that its rows would make. */
  Warehouse.Table asTable() {
    QueryOptions query = queryOptions();
    if (query.sinkOption("path", session.params()) != null) {
      throw new SegueException(
          "a table's folder follows from its name, so leave out `path`. To move all tables, set `spark.sql.warehouse.dir`.");
    }
    Node partitionBy = query.sinkOption("partitionBy", session.params());
    List<Node> partitions =
        partitionBy instanceof Node.Items list
            ? list.items()
            : Stream.ofNullable(partitionBy).toList();
    return new Warehouse.Table(
        format.toLowerCase(Locale.ROOT),
        session.describe(plan, session.checkpointOf(query)).output().toDdl(),
        partitions.stream().map(column -> NodeReader.read(column, String.class)).toList());
  }

  /** A copy that adds to a table. */
  DataStreamWriter<T> into(String name, Warehouse.Table table) {
    DataStreamWriter<T> copy = new DataStreamWriter<>(session, plan, encoding).format(format);
    copy.hooks = hooks;
    copy.options.putAll(options);
    copy.options.put("path", PropertyTrees.text(session.warehouse().pathOf(name)));
    copy.option("partitionBy", table.partitionBy());
    return table.isPlain() ? copy.option("append", true) : copy;
  }

  /**
   * Runs the query on the start of each source, past each seam, and closes all windows. It writes
   * nothing, and calls no {@code foreachBatch}. It needs no sink, but checks one that has options.
   *
   * @param rows how many of the output's first rows to keep
   * @throws AnalysisException if it is refused, or fails
   */
  public QueryPreview preview(int rows) {
    return AnalysisException.translating(
        () -> {
          QueryOptions query = queryOptions();
          return preview(List.of(previewed("", query)), query, rows);
        });
  }

  QueryPreview preview(List<Output> outputs, QueryOptions query, int rows) {
    // The engine logs the warnings.
    return new QueryPreview(
        session,
        session
            .engine()
            .preview(session.job(outputs, query, null), session.runOptions(), rows, warning -> {}));
  }

  private StreamingQuery launch() {
    QueryOptions query = queryOptions();
    return launch(List.of(output("", query, query.queryName())), query);
  }

  /** Starts some outputs as one query. */
  StreamingQuery launch(List<Output> outputs, QueryOptions query) {
    Job job = session.job(outputs, query, session.checkpointOf(query));
    RunOptions run = session.runOptions();
    return session
        .streams()
        .start(
            job,
            query.queryName() != null,
            query.finishes() ? run.toBuilder().finish(true).build() : run,
            hooks);
  }

  QueryOptions queryOptions() {
    return QueryOptions.read(
        (Node.Entries) session.interpolation().tree(PropertyTrees.entries(options)),
        session.params());
  }

  /** What it writes, and where. The table is the one that a {@code memory} sink fills. */
  Output output(String name, QueryOptions query, @Nullable String table) {
    return outputTo(new Component(format, withReceiver(query, table)), name, query);
  }

  /** The same for a preview, in which the console stands in for a sink that has no options yet. */
  Output previewed(String name, QueryOptions query) {
    boolean hasSink = format.equals(FOREACH_BATCH) || !query.sink().entries().isEmpty();
    return hasSink
        ? output(name, query, requireNonNullElse(query.queryName(), name))
        : outputTo(new Component("console", Node.Entries.EMPTY), name, query);
  }

  private Output outputTo(Component sink, String name, QueryOptions query) {
    return new Output(name, plan, sink, dev.segue.spi.sink.OutputMode.valueOf(query.mode().name()));
  }

  private Node withReceiver(QueryOptions query, @Nullable String table) {
    if (format.equalsIgnoreCase(MEMORY)) {
      if (table == null) {
        throw new SegueException(
            "memory: the query needs a `queryName`, under which `Session.table` gives its rows");
      }
      return query
          .sink()
          .with(RECEIVER, PropertyTrees.attached(session.memoryTable(table).receiver()));
    }
    ForeachBatchFunction given = function;
    if (given == null || !format.equals(FOREACH_BATCH)) {
      return query.sink();
    }
    BatchReceiver receiver =
        (batchId, schema, batches) -> {
          Rows rows = new Rows(session, schema, batches);
          try {
            given.call(rows, batchId);
          } finally {
            rows.release();
          }
        };
    return query.sink().with(RECEIVER, PropertyTrees.attached(receiver));
  }
}
