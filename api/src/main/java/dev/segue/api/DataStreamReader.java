package dev.segue.api;

import dev.segue.job.StreamPlan;
import dev.segue.spi.option.Node;
import dev.segue.spi.step.Component;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Describes a source. Options are the job file's, or Spark's spellings of them; an unknown one is
 * refused at analysis.
 */
public final class DataStreamReader {
  private final Session session;
  private final boolean isTable;
  private final Map<String, Node> options = new LinkedHashMap<>();
  private String format = "parquet";
  private boolean hasSparkSchema;

  DataStreamReader(Session session, boolean isTable) {
    this.session = session;
    this.isTable = isTable;
  }

  /**
   * The kind of source: {@code parquet} (the default), {@code json}, {@code csv}, {@code avro},
   * {@code text}, {@code kafka}, {@code rate} or a user's.
   */
  public DataStreamReader format(String name) {
    format = name;
    return this;
  }

  /**
   * Sets an option to text, a number, a boolean, a time, a path, a list, a map or a variable. As in
   * a job file, the text {@code $name} is a reference, and <code>${param}</code> and <code>
   * ${env:NAME}</code> insert text.
   */
  public DataStreamReader option(String key, Object value) {
    PropertyTrees.putOption(options, key, value);
    return this;
  }

  /** Sets several options. */
  public DataStreamReader options(Map<String, ?> values) {
    values.forEach(this::option);
    return this;
  }

  /** The columns to read, in DDL. */
  public DataStreamReader schema(String ddl) {
    return option("schema", ddl);
  }

  /**
   * The columns to read. With a {@link StructType}, as in Spark, CSV has no header unless {@code
   * header} says so.
   */
  public DataStreamReader schema(Schema schema) {
    hasSparkSchema = schema instanceof StructType;
    return schema(schema.toDDL());
  }

  /** The columns to read, as a record's components. */
  public DataStreamReader schema(Class<? extends Record> record) {
    return schema(Schema.of(record));
  }

  /** The stream. Nothing is read yet. */
  public Dataset<Row> load() {
    Node.Entries given = PropertyTrees.entries(new LinkedHashMap<>(options));
    if (hasSparkSchema
        && format.equalsIgnoreCase("csv")
        && options.keySet().stream().noneMatch("header"::equalsIgnoreCase)) {
      given = given.with("header", Node.scalar(false));
    }
    return Dataset.of(
        session, StreamPlan.of(new StreamPlan.Read(new Component(format, given))), isTable);
  }

  /** The stream of a file, folder or glob. */
  public Dataset<Row> load(String path) {
    return option("path", path).load();
  }

  /** The rows of a table from {@link DataStreamWriter#toTable}, which must exist by now. */
  public Dataset<Row> table(String name) {
    Warehouse warehouse = session.warehouse();
    Warehouse.Table table = warehouse.get(name);
    options.put("path", PropertyTrees.text(warehouse.pathOf(name)));
    if (table.isPlain()) {
      options.putIfAbsent("schema", PropertyTrees.text(table.columns()));
    }
    return format(table.format()).load();
  }

  /** The stream of some Parquet files. */
  public Dataset<Row> parquet(String path) {
    return format("parquet").load(path);
  }

  /** The stream of some JSON files. */
  public Dataset<Row> json(String path) {
    return format("json").load(path);
  }

  /** The stream of some CSV files. */
  public Dataset<Row> csv(String path) {
    return format("csv").load(path);
  }

  /** The stream of some Avro files. */
  public Dataset<Row> avro(String path) {
    return format("avro").load(path);
  }

  /** The lines of some text files, in the column {@code value}. */
  public Dataset<Row> text(String path) {
    return format("text").load(path);
  }

  /** The lines of some text files. */
  public Dataset<String> textFile(String path) {
    return text(path).select("value").as(Encoders.STRING());
  }
}
