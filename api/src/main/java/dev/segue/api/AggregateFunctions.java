// FunctionReferenceTest writes this file from the functions' definitions.
package dev.segue.api;

import static dev.segue.api.Column.call;

import org.jspecify.annotations.Nullable;

/** The part of {@link Functions} for the other aggregates. */
public abstract sealed class AggregateFunctions extends StatisticalFunctions
    permits CalendarFunctions {
  AggregateFunctions() {}

  /** The number of rows, or of those with no null argument. */
  public static Column count(Column x) {
    return call("count", x);
  }

  /** SQL's {@code count(*), count([distinct] x, ...)}. */
  public static Column count(String column) {
    return call("count", Column.named(column));
  }

  /** The number of rows where it is true. */
  public static Column count_if(Column condition) {
    return call("count_if", condition);
  }

  /** The total: a bigint, a double, or a decimal with ten more digits. */
  public static Column sum(Column x) {
    return call("sum", x);
  }

  /** SQL's {@code sum(x)}. */
  public static Column sum(String column) {
    return call("sum", Column.named(column));
  }

  /** The mean: a double, or a decimal with four more places. */
  public static Column avg(Column x) {
    return call("avg", x);
  }

  /** SQL's {@code avg(x)}. */
  public static Column avg(String column) {
    return call("avg", Column.named(column));
  }

  /** The same as {@code avg}. */
  public static Column mean(Column x) {
    return call("mean", x);
  }

  /** The same as {@code avg}. */
  public static Column mean(String column) {
    return call("mean", Column.named(column));
  }

  /** The total, or null if it overflows. */
  public static Column try_sum(Column x) {
    return call("try_sum", x);
  }

  /** SQL's {@code try_sum(x)}. */
  public static Column try_sum(String column) {
    return call("try_sum", Column.named(column));
  }

  /** The mean, or null if it overflows. */
  public static Column try_avg(Column x) {
    return call("try_avg", x);
  }

  /** SQL's {@code try_avg(x)}. */
  public static Column try_avg(String column) {
    return call("try_avg", Column.named(column));
  }

  /** The least value. */
  public static Column min(Column x) {
    return call("min", x);
  }

  /** SQL's {@code min(x)}. */
  public static Column min(String column) {
    return call("min", Column.named(column));
  }

  /** The greatest value. */
  public static Column max(Column x) {
    return call("max", x);
  }

  /** SQL's {@code max(x)}. */
  public static Column max(String column) {
    return call("max", Column.named(column));
  }

  /** {@code x} in the row with the least {@code y}; of equals, the last. */
  public static Column min_by(Column x, Column y) {
    return call("min_by", x, y);
  }

  /** {@code x} in the row with the greatest {@code y}; of equals, the last. */
  public static Column max_by(Column x, Column y) {
    return call("max_by", x, y);
  }

  /** The value in the first row. */
  public static Column first(Column x) {
    return call("first", x);
  }

  /** SQL's {@code first(x[, ignoreNulls])}. */
  public static Column first(Column x, @Nullable Object ignoreNulls) {
    return call("first", x, ignoreNulls);
  }

  /** SQL's {@code first(x[, ignoreNulls])}. */
  public static Column first(String column) {
    return call("first", Column.named(column));
  }

  /** SQL's {@code first(x[, ignoreNulls])}. */
  public static Column first(String column, boolean ignoreNulls) {
    return call("first", Column.named(column), ignoreNulls);
  }

  /** SQL's {@code first(x[, ignoreNulls])}. */
  public static Column first(Column x, boolean ignoreNulls) {
    return call("first", x, ignoreNulls);
  }

  /** The same as {@code first}. */
  public static Column first_value(Column x) {
    return call("first_value", x);
  }

  /** The same as {@code first}. */
  public static Column first_value(Column x, @Nullable Object ignoreNulls) {
    return call("first_value", x, ignoreNulls);
  }

  /** The same as {@code first}. */
  public static Column first_value(String column) {
    return call("first_value", Column.named(column));
  }

  /** The same as {@code first}. */
  public static Column first_value(String column, boolean ignoreNulls) {
    return call("first_value", Column.named(column), ignoreNulls);
  }

  /** The same as {@code first}. */
  public static Column first_value(Column x, boolean ignoreNulls) {
    return call("first_value", x, ignoreNulls);
  }

  /** The same as {@code first}. */
  public static Column any_value(Column x) {
    return call("any_value", x);
  }

  /** The same as {@code first}. */
  public static Column any_value(Column x, @Nullable Object ignoreNulls) {
    return call("any_value", x, ignoreNulls);
  }

  /** The same as {@code first}. */
  public static Column any_value(String column) {
    return call("any_value", Column.named(column));
  }

  /** The same as {@code first}. */
  public static Column any_value(String column, boolean ignoreNulls) {
    return call("any_value", Column.named(column), ignoreNulls);
  }

  /** The same as {@code first}. */
  public static Column any_value(Column x, boolean ignoreNulls) {
    return call("any_value", x, ignoreNulls);
  }

  /** The value in the last row. */
  public static Column last(Column x) {
    return call("last", x);
  }

  /** SQL's {@code last(x[, ignoreNulls])}. */
  public static Column last(Column x, @Nullable Object ignoreNulls) {
    return call("last", x, ignoreNulls);
  }

  /** SQL's {@code last(x[, ignoreNulls])}. */
  public static Column last(String column) {
    return call("last", Column.named(column));
  }

  /** SQL's {@code last(x[, ignoreNulls])}. */
  public static Column last(String column, boolean ignoreNulls) {
    return call("last", Column.named(column), ignoreNulls);
  }

  /** SQL's {@code last(x[, ignoreNulls])}. */
  public static Column last(Column x, boolean ignoreNulls) {
    return call("last", x, ignoreNulls);
  }

  /** The same as {@code last}. */
  public static Column last_value(Column x) {
    return call("last_value", x);
  }

  /** The same as {@code last}. */
  public static Column last_value(Column x, @Nullable Object ignoreNulls) {
    return call("last_value", x, ignoreNulls);
  }

  /** The same as {@code last}. */
  public static Column last_value(String column) {
    return call("last_value", Column.named(column));
  }

  /** The same as {@code last}. */
  public static Column last_value(String column, boolean ignoreNulls) {
    return call("last_value", Column.named(column), ignoreNulls);
  }

  /** The same as {@code last}. */
  public static Column last_value(Column x, boolean ignoreNulls) {
    return call("last_value", x, ignoreNulls);
  }

  /** Whether all are true. */
  public static Column bool_and(Column condition) {
    return call("bool_and", condition);
  }

  /** The same as {@code bool_and}. */
  public static Column every(Column condition) {
    return call("every", condition);
  }

  /** Whether any is true. */
  public static Column bool_or(Column condition) {
    return call("bool_or", condition);
  }

  /** The same as {@code bool_or}. */
  public static Column any(Column condition) {
    return call("any", condition);
  }

  /** The same as {@code bool_or}. */
  public static Column some(Column condition) {
    return call("some", condition);
  }

  /** The bits that all have. */
  public static Column bit_and(Column x) {
    return call("bit_and", x);
  }

  /** The bits that any has. */
  public static Column bit_or(Column x) {
    return call("bit_or", x);
  }

  /** The bits that an odd number have. */
  public static Column bit_xor(Column x) {
    return call("bit_xor", x);
  }

  /** The values, in order of arrival. */
  public static Column collect_list(Column x) {
    return call("collect_list", x);
  }

  /** SQL's {@code collect_list(x)}. */
  public static Column collect_list(String column) {
    return call("collect_list", Column.named(column));
  }

  /** The same as {@code collect_list}. */
  public static Column array_agg(Column x) {
    return call("array_agg", x);
  }

  /** The same as {@code collect_list}. */
  public static Column array_agg(String column) {
    return call("array_agg", Column.named(column));
  }

  /** The distinct values. */
  public static Column collect_set(Column x) {
    return call("collect_set", x);
  }

  /** SQL's {@code collect_set(x)}. */
  public static Column collect_set(String column) {
    return call("collect_set", Column.named(column));
  }

  /** The strings joined, by default in order of arrival. */
  public static Column listagg(Column s) {
    return call("listagg", s);
  }

  /** SQL's {@code listagg(s[, separator]) [within group (order by y, ...)]}. */
  public static Column listagg(Column s, @Nullable Object separator) {
    return call("listagg", s, separator);
  }

  /** The same as {@code listagg}. */
  public static Column string_agg(Column s) {
    return call("string_agg", s);
  }

  /** The same as {@code listagg}. */
  public static Column string_agg(Column s, @Nullable Object separator) {
    return call("string_agg", s, separator);
  }

  /**
   * The number of distinct values: exact to 512, then with a standard error of at most 1.7%, in 4
   * KiB.
   */
  public static Column approx_count_distinct(Column x) {
    return call("approx_count_distinct", x);
  }

  /** SQL's {@code approx_count_distinct(x[, error])}. */
  public static Column approx_count_distinct(String column) {
    return call("approx_count_distinct", Column.named(column));
  }

  /** SQL's {@code approx_count_distinct(x[, error])}. */
  public static Column approx_count_distinct(Column x, double error) {
    return call("approx_count_distinct", x, error);
  }

  /** SQL's {@code approx_count_distinct(x[, error])}. */
  public static Column approx_count_distinct(String column, double error) {
    return call("approx_count_distinct", Column.named(column), error);
  }

  /**
   * The least of each partition's greatest {@code x}: a safe cut for an archive whose partitions
   * end at different times.
   */
  public static Column min_of_max(Column x, Column partition) {
    return call("min_of_max", x, partition);
  }

  /** Kafka's {@code startingOffsets} for what follows these records. */
  public static Column next_offsets(Column topic, Column partition, Column offset) {
    return call("next_offsets", topic, partition, offset);
  }
}
