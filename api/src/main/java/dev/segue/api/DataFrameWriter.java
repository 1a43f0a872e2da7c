package dev.segue.api;

import dev.segue.spi.option.NodeReader;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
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

  /**
   * What to do if the destination has rows; by default, refuse. Only files can be overwritten or
   * ignored, and a database or a Delta or Iceberg table needs {@code Append}.
   */
  public DataFrameWriter mode(SaveMode saveMode) {
    mode = saveMode;
    return this;
  }

  /**
   * As {@link #mode(SaveMode)}: {@code append}, {@code overwrite}, {@code ignore} or {@code
   * errorIfExists}.
   */
  public DataFrameWriter mode(String saveMode) {
    return mode(
        switch (saveMode.toLowerCase(Locale.ROOT)) {
          case "append" -> SaveMode.Append;
          case "overwrite" -> SaveMode.Overwrite;
          case "ignore" -> SaveMode.Ignore;
          case "error", "errorifexists", "default" -> SaveMode.ErrorIfExists;
          default ->
              throw new AnalysisException(
                  "write: there is no mode `"
                      + saveMode
                      + "`. Use `append`, `overwrite`, `ignore` or `errorIfExists`.");
        });
  }

  /** Writes the rows, and waits for that. */
  public void save() {
    sink.format(format);
    if (FILES.contains(format)) {
      saveFiles(sink.option("append", mode != SaveMode.ErrorIfExists));
    } else if (format.equals("console")
        || mode == SaveMode.Append
        || (format.equals("kafka") && mode == SaveMode.ErrorIfExists)) {
      // No later run would look for a transaction's marker.
      write(format.equals("kafka") ? sink.option("guarantee", "atLeastOnce") : sink);
    } else {
      throw onlyAppends(format);
    }
  }

  /** Writes the rows to a table, as {@link DataStreamWriter#toTable} names one. */
  public void saveAsTable(String name) {
    Warehouse warehouse = session.warehouse();
    Warehouse.Table wanted = AnalysisException.translating(sink.format(format)::asTable);
    Warehouse.Table old = warehouse.find(name).orElse(null);
    if (old == null || mode == SaveMode.Append) {
      write(sink.into(name, warehouse.admit(name, wanted)));
    } else if (mode == SaveMode.ErrorIfExists) {
      throw new AnalysisException(
          "write: the table `"
              + name
              + "` exists already. Choose `mode(\"append\")` or `mode(\"overwrite\")`.");
    } else if (mode == SaveMode.Overwrite) {
      if (!wanted.isPlain() || !old.isPlain()) {
        throw onlyAppends(wanted.isPlain() ? old.format() : format);
      }
      session.folders().replace(warehouse.pathOf(name), () -> write(sink.into(name, wanted)));
      warehouse.admit(name, wanted);
    }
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

  private void saveFiles(DataStreamWriter<Row> files) {
    // Without a path, the sink says what is missing.
    Optional<String> path =
        AnalysisException.translating(
                () ->
                    Optional.ofNullable(files.queryOptions().sinkOption("path", session.params()))
                        .map(given -> NodeReader.read(given, String.class)))
            .filter(given -> !given.isBlank());
    if (mode == SaveMode.Overwrite && path.isPresent()) {
      session.folders().replace(path.get(), () -> write(files));
    } else if (mode != SaveMode.Ignore || path.filter(session.folders()::exists).isEmpty()) {
      write(files);
    }
  }

  private void write(DataStreamWriter<Row> writer) {
    BatchQueries.write(
        session,
        AnalysisException.translating(() -> writer.output("", writer.queryOptions(), null)));
  }

  private static AnalysisException onlyAppends(String format) {
    return new AnalysisException(
        "write: `" + format + "` can only add rows. Say so with `mode(\"append\")`.");
  }
}
