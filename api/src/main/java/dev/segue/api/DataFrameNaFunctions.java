package dev.segue.api;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;

/** Spark's way to fill or drop nulls, in columns that are named. */
public final class DataFrameNaFunctions {
  private final Dataset<Row> rows;

  DataFrameNaFunctions(Dataset<Row> rows) {
    this.rows = rows;
  }

  /** The same as {@link Dataset#fillNa(Map)}. */
  public Dataset<Row> fill(Map<String, ?> values) {
    return rows.fillNa(values);
  }

  /** Replaces the nulls of some columns with one constant or variable. */
  public Dataset<Row> fill(Object value, String[] columns) {
    Map<String, Object> values = new LinkedHashMap<>();
    Arrays.stream(columns).forEach(column -> values.put(column, value));
    return fill(values);
  }

  /** Drops the rows that have a null in any of some columns. */
  public Dataset<Row> drop(String[] columns) {
    return Arrays.stream(columns)
        .map(column -> Column.named(column).isNotNull())
        .reduce(Column::and)
        .map(rows::filter)
        .orElse(rows);
  }
}
