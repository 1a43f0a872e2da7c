package dev.segue.api;

import dev.segue.api.internal.BatchReceiver;
import dev.segue.job.Output;
import dev.segue.job.StreamPlan;
import dev.segue.job.run.TestHooks;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.step.Component;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Describes a sink, and starts the query. */
public final class DataStreamWriter {
  private static final String MEMORY = "memory";
  private static final String FOREACH_BATCH = "foreachBatch";
  private static final String RECEIVER = "receiver";

  private final Session session;
  private final StreamPlan plan;
  private final Map<String, Node> options = new LinkedHashMap<>();
  private String format = "parquet";
  private @Nullable ForeachBatchFunction function;
  private TestHooks hooks = TestHooks.NONE;

  DataStreamWriter(Session session, StreamPlan plan) {
    this.session = session;
    this.plan = plan;
  }

  /**
   * The kind of sink: {@code parquet} (the default), {@code json}, {@code csv}, {@code kafka},
   * {@code console}, a user's, or {@code memory}, whose rows {@link Session#table} gives under the
   * query's name.
   */
  public DataStreamWriter format(String name) {
    format = name;
    return this;
  }

  /**
   * Sets an option of the sink, as {@link DataStreamReader#option} does, or one of the query:
   * {@code checkpointLocation}, {@code rejects}, {@code retryFor}, {@code trigger} or {@code
   * outputMode}, each of which may be a param.
   */
  public DataStreamWriter option(String key, Object value) {
    if (value instanceof TestHooks given) {
      hooks = given;
    } else {
      options.put(QueryOptions.spell(key), PropertyTrees.option(value));
    }
    return this;
  }

  /** Sets several options. */
  public DataStreamWriter options(Map<String, ?> values) {
    values.forEach(this::option);
    return this;
  }

  /** Writes files into one {@code key=value} folder for each value of some columns. */
  public DataStreamWriter partitionBy(String... columns) {
    return option("partitionBy", columns);
  }

  /**
   * The name in progress and metrics; by default the session's. Active queries cannot share a name
   * that was given.
   */
  public DataStreamWriter queryName(String name) {
    return option("queryName", name);
  }

  /** Which rows of an aggregate each batch writes; by default {@code APPEND}. */
  public DataStreamWriter outputMode(OutputMode outputMode) {
    return option("outputMode", outputMode);
  }

  /** As {@link #outputMode(OutputMode)}: {@code append}, {@code update} or {@code complete}. */
  public DataStreamWriter outputMode(String outputMode) {
    return outputMode(
        AnalysisException.translating(
            () -> NodeReader.read(Node.scalar(outputMode), OutputMode.class)));
  }

  /**
   * When batches run. By default they run as data arrives, or every ten seconds for a file sink.
   */
  public DataStreamWriter trigger(Trigger when) {
    return option("trigger", when.toString());
  }

  /** Hands each batch's rows to a function. */
  public DataStreamWriter foreachBatch(ForeachBatchFunction receiver) {
    function = receiver;
    return format(FOREACH_BATCH);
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

  private StreamingQuery launch() {
    QueryOptions query = queryOptions();
    return launch(List.of(output("", query, query.queryName())), query);
  }

  /** Starts some outputs as one query. */
  StreamingQuery launch(List<Output> outputs, QueryOptions query) {
    return session
        .streams()
        .start(session.job(outputs, query), query.queryName() != null, session.runOptions(), hooks);
  }

  QueryOptions queryOptions() {
    return QueryOptions.read(
        (Node.Entries) session.interpolation().tree(PropertyTrees.entries(options)),
        session.params());
  }

  /** What it writes, and where. The table is the one that a {@code memory} sink fills. */
  Output output(String name, QueryOptions query, @Nullable String table) {
    return new Output(
        name,
        plan,
        new Component(format, withReceiver(query, table)),
        dev.segue.spi.sink.OutputMode.valueOf(query.mode().name()));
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
          Rows rows = new Rows(schema, batches);
          try {
            given.call(rows, batchId);
          } finally {
            rows.release();
          }
        };
    return query.sink().with(RECEIVER, PropertyTrees.attached(receiver));
  }
}
