package dev.segue.api;

import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;

/**
 * Writes a batch's rows to a sink, with a {@link DataStreamWriter}'s formats and options. A batch
 * that comes again after a crash is written again.
 */
public final class DataFrameWriter {
  private static final Set<String> FILES = Set.of("parquet", "json", "csv", "text");

  private final DataStreamWriter<Row> sink;
  private final Session session;
  private String format = "parquet";
  private SaveMode mode = SaveMode.ErrorIfExists;

  DataFrameWriter(DataStreamWriter<Row> sink, Session session) {
    this.sink = sink;
    this.session = session;
  }

  /** The kind of sink; by default {@code parquet}. */
  public DataFrameWriter format(String name) {
    format = name.toLowerCase(Locale.ROOT);
    return this;
  }

  /** Sets an option of the sink. */
  public DataFrameWriter option(String key, Object value) {
    sink.option(key, value);
    return this;
  }

  /** Sets several options. */
  public DataFrameWriter options(Map<String, ?> values) {
    sink.options(values);
    return this;
  }

  /** Writes files into one {@code key=value} folder for each value of some columns. */
  public DataFrameWriter partitionBy(String... columns) {
    sink.partitionBy(columns);
    return this;
  }

  /** What to do if the destination has rows; by default, refuse. A table needs {@code Append}. */
  public DataFrameWriter mode(SaveMode saveMode) {
    mode = saveMode;
    return this;
  }

  /** As {@link #mode(SaveMode)}: {@code append} or {@code errorIfExists}. */
  public DataFrameWriter mode(String saveMode) {
    return mode(
        switch (saveMode.toLowerCase(Locale.ROOT)) {
          case "append" -> SaveMode.Append;
          case "error", "errorifexists", "default" -> SaveMode.ErrorIfExists;
          default ->
              throw new AnalysisException(
                  "write: the mode `"
                      + saveMode
                      + "` is not supported. Use `append` or `errorIfExists`.");
        });
  }

  /** Writes the rows, and waits for that. */
  public void save() {
    if (FILES.contains(format)) {
      sink.option("append", mode == SaveMode.Append);
    } else if (format.equals("kafka")) {
      // No later run would look for a transaction's marker.
      sink.option("guarantee", "atLeastOnce");
    } else if (mode != SaveMode.Append && !format.equals("console")) {
      throw new AnalysisException(
          "write: `" + format + "` can only add rows. Say so with `mode(\"append\")`.");
    }
    sink.format(format);
    BatchQueries.write(
        session, AnalysisException.translating(() -> sink.output("", sink.queryOptions(), null)));
  }

  /** Writes the rows to a folder. */
  public void save(String path) {
    option("path", path).save();
  }

  /** Writes Parquet files. */
  public void parquet(String path) {
    format("parquet").save(path);
  }

  /** Writes JSON files. */
  public void json(String path) {
    format("json").save(path);
  }

  /** Writes CSV files. */
  public void csv(String path) {
    format("csv").save(path);
  }

  /** Writes the only column as lines. */
  public void text(String path) {
    format("text").save(path);
  }

  /** Adds the rows to a database's table. The properties are more options, such as {@code user}. */
  public void jdbc(String url, String table, Properties properties) {
    properties.stringPropertyNames().forEach(key -> option(key, properties.getProperty(key)));
    format("jdbc").option("url", url).option("table", table).save();
  }
}
