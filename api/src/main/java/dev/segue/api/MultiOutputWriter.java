package dev.segue.api;

import static java.util.Objects.requireNonNullElse;

import dev.segue.api.internal.Encoding;
import dev.segue.job.Output;
import dev.segue.job.StreamPlan;
import dev.segue.spi.error.SegueException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Starts several writers as one query. One commit covers them all, and a dataset that they have in
 * common is read and computed once.
 *
 * <pre>{@code
 * segue.writeStreams()
 *     .output("large", orders.filter("amount > 1000").writeStream().format("json").option("path", "large"))
 *     .output("all", orders.writeStream().option("path", "all"))
 *     .option("checkpointLocation", "checkpoint")
 *     .start();
 * }</pre>
 */
public final class MultiOutputWriter {
  private final Map<String, DataStreamWriter<?>> writers = new LinkedHashMap<>();
  private final DataStreamWriter<?> query;

  MultiOutputWriter(Session session) {
    query =
        new DataStreamWriter<>(
            session, StreamPlan.of(new StreamPlan.Union(List.of(), false)), Encoding.ROWS);
  }

  /**
   * Adds an output: a writer with its format, its sink's options and its output mode.
   *
   * @param name its identity in the checkpoint. A {@code memory} sink's table has this name, unless
   *     the writer has a {@code queryName}
   */
  public MultiOutputWriter output(String name, DataStreamWriter<?> writer) {
    if (name.isBlank() || name.startsWith("#")) {
      throw new AnalysisException(
          "`"
              + name
              + "` cannot name an output. A name is not empty, and does not start with `#`.");
    }
    if (writers.putIfAbsent(name, writer) != null) {
      throw new AnalysisException(
          "two outputs are named `" + name + "`. Give each a name of its own.");
    }
    return this;
  }

  /**
   * Sets an option of the query: {@code checkpointLocation}, {@code rejects}, {@code retryFor} or
   * {@code trigger}.
   */
  public MultiOutputWriter option(String key, Object value) {
    query.option(key, value);
    return this;
  }

  /** As {@link DataStreamWriter#queryName}. */
  public MultiOutputWriter queryName(String name) {
    query.queryName(name);
    return this;
  }

  /** As {@link DataStreamWriter#trigger}. */
  public MultiOutputWriter trigger(Trigger when) {
    query.trigger(when);
    return this;
  }

  /** As {@link DataStreamWriter#start()}. */
  public StreamingQuery start() {
    return AnalysisException.translating(() -> query.launch(outputs(false), query.queryOptions()));
  }

  /** As {@link DataStreamWriter#preview}. */
  public QueryPreview preview(int rows) {
    return AnalysisException.translating(
        () -> query.preview(outputs(true), query.queryOptions(), rows));
  }

  private List<Output> outputs(boolean forPreview) {
    QueryOptions whole = query.queryOptions();
    if (writers.isEmpty()) {
      throw new SegueException("the query has no output. Add one with `output`.");
    } else if (whole.outputMode() != null || !whole.sink().entries().isEmpty()) {
      throw new SegueException(
          "the output mode and a sink's options belong on that output's writer, not on the whole query.");
    }
    List<Output> outputs = new ArrayList<>();
    writers.forEach(
        (name, writer) -> {
          QueryOptions own = writer.queryOptions();
          if (own.setsWholeQuery()) {
            throw new SegueException(
                "the writer of `"
                    + name
                    + "` has a checkpoint, trigger, `rejects` or `retryFor`. All outputs share those, so set them after `writeStreams()`.");
          }
          outputs.add(
              forPreview
                  ? writer.previewed(name, own)
                  : writer.output(name, own, requireNonNullElse(own.queryName(), name)));
        });
    return outputs;
  }
}
