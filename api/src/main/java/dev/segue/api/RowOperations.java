package dev.segue.api;

import dev.segue.spi.option.Node;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The methods of a {@link Dataset} that pick rows and compute columns, one row at a time. */
public abstract class RowOperations {
  RowOperations() {}

  /** The rows that meet a condition. */
  public final Dataset filter(Column condition) {
    return then("filter", PropertyTrees.expression(condition));
  }

  /** The rows that meet a condition in SQL. */
  public final Dataset filter(String condition) {
    return filter(Column.parse(condition));
  }

  /** The rows that a function keeps. */
  public final Dataset filter(FilterFunction<Row> function) {
    return asRows().filter(function).toDF();
  }

  /** The same as {@link #filter(Column)}. */
  public final Dataset where(Column condition) {
    return filter(condition);
  }

  /** The same as {@link #filter(String)}. */
  public final Dataset where(String condition) {
    return filter(condition);
  }

  /** New columns in place of all. */
  public final Dataset select(Column... columns) {
    return then("select", PropertyTrees.expressions(columns));
  }

  /** Some columns by name. */
  public final Dataset select(String column, String... more) {
    return select(Column.named(column, more));
  }

  /** New columns in place of all, in SQL. */
  public final Dataset selectExpr(String... expressions) {
    return select(Arrays.stream(expressions).map(Column::parse).toArray(Column[]::new));
  }

  /** Adds or replaces a column. */
  public final Dataset withColumn(String name, Column value) {
    return withColumns(Map.of(name, value));
  }

  /**
   * Adds or replaces columns in the map's order, or else by name. Later entries see earlier ones.
   */
  public final Dataset withColumns(Map<String, Column> columns) {
    return then("withColumn", PropertyTrees.entries(columns, PropertyTrees::expression));
  }

  /** Leaves out some columns. */
  public final Dataset drop(String... columns) {
    return then("drop", PropertyTrees.texts(List.of(columns)));
  }

  /** Leaves out some columns, which params may name. */
  public final Dataset drop(Column column, Column... more) {
    return then("drop", PropertyTrees.names(Stream.concat(Stream.of(column), Stream.of(more))));
  }

  /** Renames a column. */
  public final Dataset rename(String from, String to) {
    return rename(Map.of(from, to));
  }

  /** Renames columns, from each key to its value. */
  public final Dataset rename(Map<String, String> names) {
    return then("rename", PropertyTrees.entries(names, PropertyTrees::text));
  }

  /** The same as {@link #rename(String, String)}. */
  public final Dataset withColumnRenamed(String from, String to) {
    return rename(from, to);
  }

  /** The same as {@link #rename(Map)}. */
  public final Dataset withColumnsRenamed(Map<String, String> names) {
    return rename(names);
  }

  /** Replaces a column's nulls with a constant or a variable. */
  public final Dataset fillNa(String column, Object value) {
    return fillNa(Map.of(column, value));
  }

  /** Replaces each named column's nulls with a constant or a variable. */
  public final Dataset fillNa(Map<String, ?> values) {
    return then("fillNa", PropertyTrees.entries(values, PropertyTrees::data));
  }

  /** Spark's way to fill or drop nulls. */
  public final DataFrameNaFunctions na() {
    return new DataFrameNaFunctions((Dataset) this);
  }

  /** A share of the rows, the same on replay. */
  public final Dataset sample(double fraction) {
    return sample(Column.of(fraction));
  }

  /** A share of the rows, the same on replay. */
  public final Dataset sample(Column fraction) {
    return then("sample", PropertyTrees.option(Map.of("fraction", fraction)));
  }

  /** A share of the rows, chosen by a seed. */
  public final Dataset sample(double fraction, long seed) {
    return sample(Column.of(fraction), Column.of(seed));
  }

  /** A share of the rows, chosen by a seed. */
  public final Dataset sample(Column fraction, Column seed) {
    return then("sample", PropertyTrees.option(Map.of("fraction", fraction, "seed", seed)));
  }

  abstract Dataset then(String step, Node properties);

  abstract TypedDataset<Row> asRows();
}
