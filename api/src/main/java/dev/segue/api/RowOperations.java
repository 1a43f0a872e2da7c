package dev.segue.api;

import dev.segue.api.internal.Encoding;
import dev.segue.job.StreamPlan;
import dev.segue.spi.option.Node;
import dev.segue.spi.step.Component;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The methods of a {@link Dataset} that compute columns, one row at a time. This class and the next
 * ones are not generic, so that lambdas keep their types in a program that writes {@code Dataset}
 * with no type argument.
 */
public abstract class RowOperations {
  RowOperations() {}

  /** New columns in place of all. */
  public final Dataset<Row> select(Column... columns) {
    return then("select", PropertyTrees.expressions(columns));
  }

  /** Some columns by name. */
  public final Dataset<Row> select(String column, String... more) {
    return select(Column.named(column, more));
  }

  /** New columns in place of all, in SQL. */
  public final Dataset<Row> selectExpr(String... expressions) {
    return select(Arrays.stream(expressions).map(Column::parse).toArray(Column[]::new));
  }

  /** Adds or replaces a column. */
  public final Dataset<Row> withColumn(String name, Column value) {
    return withColumns(Map.of(name, value));
  }

  /**
   * Adds or replaces columns in the map's order, or else by name. Later entries see earlier ones.
   */
  public final Dataset<Row> withColumns(Map<String, Column> columns) {
    return then("withColumn", PropertyTrees.entries(columns, PropertyTrees::expression));
  }

  /** Leaves out some columns. */
  public final Dataset<Row> drop(String... columns) {
    return then("drop", PropertyTrees.texts(List.of(columns)));
  }

  /** Leaves out some columns, which params may name. */
  public final Dataset<Row> drop(Column column, Column... more) {
    return then("drop", PropertyTrees.names(Stream.concat(Stream.of(column), Stream.of(more))));
  }

  /** Renames a column. */
  public final Dataset<Row> rename(String from, String to) {
    return rename(Map.of(from, to));
  }

  /** Renames columns, from each key to its value. */
  public final Dataset<Row> rename(Map<String, String> names) {
    return then("rename", PropertyTrees.entries(names, PropertyTrees::text));
  }

  /** The same as {@link #rename(String, String)}. */
  public final Dataset<Row> withColumnRenamed(String from, String to) {
    return rename(from, to);
  }

  /** The same as {@link #rename(Map)}. */
  public final Dataset<Row> withColumnsRenamed(Map<String, String> names) {
    return rename(names);
  }

  /** Replaces a column's nulls with a constant or a variable. */
  public final Dataset<Row> fillNa(String column, Object value) {
    return fillNa(Map.of(column, value));
  }

  /** Replaces each named column's nulls with a constant or a variable. */
  public final Dataset<Row> fillNa(Map<String, ?> values) {
    return then("fillNa", PropertyTrees.entries(values, PropertyTrees::data));
  }

  /** Spark's way to fill or drop nulls. */
  public final DataFrameNaFunctions na() {
    return new DataFrameNaFunctions(toDF());
  }

  /** One record for each row. Its components become the columns. */
  public final <R extends Record> Dataset<Row> map(MapFunction<Row, R> function, Class<R> result) {
    return asRows().map(function, result).toDF();
  }

  /** One row for each row, with columns given in DDL. */
  public final Dataset<Row> map(MapFunction<Row, Row> function, String schema) {
    return asRows().map(function, schema);
  }

  /** Any number of records for each row. Their components become the columns. */
  public final <R extends Record> Dataset<Row> flatMap(
      FlatMapFunction<Row, R> function, Class<R> result) {
    return asRows().flatMap(function, result).toDF();
  }

  /** Any number of rows for each row, with columns given in DDL. */
  public final Dataset<Row> flatMap(FlatMapFunction<Row, Row> function, String schema) {
    return asRows().flatMap(function, schema);
  }

  /** As {@link Functions#col}. Just after an {@link Dataset#alias}, it is this stream's column. */
  public final Column col(String name) {
    StreamPlan plan = toDF().plan();
    Component last = plan.steps().isEmpty() ? null : plan.steps().get(plan.steps().size() - 1);
    return last != null
            && last.name().equals("alias")
            && last.properties() instanceof Node.Scalar alias
            && !name.contains(".")
        ? Column.named("`" + alias.text().replace("`", "``") + "`." + name)
        : Column.named(name);
  }

  /** The rows that a function keeps. */
  public final Dataset<Row> filter(RowPredicate function) {
    return asRows().filter(function).toDF();
  }

  /** The same rows, each seen as a {@link Row}. */
  public abstract Dataset<Row> toDF();

  final Dataset<Row> then(String step, Node properties) {
    return toDF().plus(step, properties);
  }

  private TypedDataset<Row> asRows() {
    return new TypedDataset<>(toDF(), Encoding.ROWS);
  }
}
