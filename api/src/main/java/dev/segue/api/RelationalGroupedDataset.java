package dev.segue.api;

import dev.segue.spi.expression.Expression;
import dev.segue.spi.option.Node;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Grouped rows, waiting for their aggregates or a keyed operator. An aggregate with no alias is
 * named as Spark names it, such as {@code sum(amount)}.
 */
public final class RelationalGroupedDataset {
  private final Dataset<Row> rows;
  private final Column[] keys;

  RelationalGroupedDataset(Dataset<Row> rows, Column[] keys) {
    this.rows = rows;
    this.keys = keys;
  }

  /** The keys, followed by some aggregates. */
  public Dataset<Row> agg(Column aggregate, Column... more) {
    return compute(Stream.concat(Stream.of(aggregate), Stream.of(more)));
  }

  /** The keys, followed by an aggregate function, by name, of each column. */
  public Dataset<Row> agg(Map<String, String> functionsByColumn) {
    return compute(
        PropertyTrees.inOrder(functionsByColumn)
            .map(entry -> Functions.call_function(entry.getValue(), Column.named(entry.getKey()))));
  }

  /** The number of rows, as {@code count}. */
  public Dataset<Row> count() {
    return agg(Functions.count("*").as("count"));
  }

  /** The sum of each of some columns. */
  public Dataset<Row> sum(String column, String... more) {
    return compute(Stream.of(Column.named(column, more)).map(Functions::sum));
  }

  /** The mean of each of some columns. */
  public Dataset<Row> avg(String column, String... more) {
    return compute(Stream.of(Column.named(column, more)).map(Functions::avg));
  }

  /** The same as {@link #avg}. */
  public Dataset<Row> mean(String column, String... more) {
    return avg(column, more);
  }

  /** The least value of each of some columns. */
  public Dataset<Row> min(String column, String... more) {
    return compute(Stream.of(Column.named(column, more)).map(Functions::min));
  }

  /** The greatest value of each of some columns. */
  public Dataset<Row> max(String column, String... more) {
    return compute(Stream.of(Column.named(column, more)).map(Functions::max));
  }

  /** Runs a keyed operator that needs no properties. */
  public Dataset<Row> operator(Class<? extends KeyedOperator<?>> operator) {
    return operator(operator, Map.of());
  }

  /**
   * Runs a keyed operator. Its properties are a job file's, and may include {@code order} and
   * {@code expireAfter}.
   */
  public Dataset<Row> operator(
      Class<? extends KeyedOperator<?>> operator, Map<String, ?> properties) {
    return rows.operator(operator, withKeys(properties));
  }

  /**
   * Runs a keyed class of a Python file. Its properties are a job file's, and may include {@code
   * schema}, {@code order} and {@code expireAfter}.
   */
  public Dataset<Row> python(String file, String className, Map<String, ?> properties) {
    return rows.python(file, className, withKeys(properties));
  }

  private Map<String, ?> withKeys(Map<String, ?> properties) {
    Map<String, Object> all = new TreeMap<>(properties);
    all.put("groupBy", keys);
    return all;
  }

  private Dataset<Row> compute(Stream<Column> aggregates) {
    Map<String, Node> computed = new LinkedHashMap<>();
    aggregates.forEach(
        aggregate -> {
          String name =
              aggregate.expression() instanceof Expression.Alias alias
                  ? alias.names().get(0)
                  : aggregate
                      .toString()
                      .replace("count(*)", "count(1)")
                      .replace("(distinct ", "(DISTINCT ");
          if (computed.put(name, PropertyTrees.expression(aggregate)) != null) {
            throw new AnalysisException(
                "aggregate: two aggregates are named `" + name + "`. Rename one with `as`.");
          }
        });
    return rows.then(
        "aggregate",
        PropertyTrees.entry("groupBy", PropertyTrees.expressions(keys))
            .with("compute", PropertyTrees.entries(computed)));
  }
}
