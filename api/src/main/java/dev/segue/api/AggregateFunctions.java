package dev.segue.api;

import static dev.segue.api.Column.call;
import static dev.segue.api.Column.named;

import dev.segue.spi.expression.Expression;

/** The part of {@link Functions} that aggregates and groups. */
public abstract sealed class AggregateFunctions extends WindowFunctions permits TimeFunctions {
  AggregateFunctions() {}

  /** The number of values that are not null. */
  public static Column count(Column value) {
    return call("count", value);
  }

  /** The number of values that are not null; {@code "*"} counts rows. */
  public static Column count(String column) {
    return count(named(column));
  }

  /** The number of distinct values. */
  public static Column count_distinct(Column value, Column... more) {
    return distinct(call("count", Column.prepend(value, more)));
  }

  /** The same as {@link #count_distinct}. */
  public static Column countDistinct(Column value, Column... more) {
    return count_distinct(value, more);
  }

  /** The same as {@link #count_distinct}. */
  public static Column countDistinct(String column, String... more) {
    return distinct(call("count", (Object[]) named(column, more)));
  }

  /** The number of rows that meet a condition. */
  public static Column count_if(Column condition) {
    return call("count_if", condition);
  }

  /** The sum. */
  public static Column sum(Column value) {
    return call("sum", value);
  }

  /** The sum. */
  public static Column sum(String column) {
    return sum(named(column));
  }

  /** The mean. */
  public static Column avg(Column value) {
    return call("avg", value);
  }

  /** The mean. */
  public static Column avg(String column) {
    return avg(named(column));
  }

  /** The same as {@link #avg(Column)}. */
  public static Column mean(Column value) {
    return avg(value);
  }

  /** The same as {@link #avg(String)}. */
  public static Column mean(String column) {
    return avg(column);
  }

  /** The least value. */
  public static Column min(Column value) {
    return call("min", value);
  }

  /** The least value. */
  public static Column min(String column) {
    return min(named(column));
  }

  /** The greatest value. */
  public static Column max(Column value) {
    return call("max", value);
  }

  /** The greatest value. */
  public static Column max(String column) {
    return max(named(column));
  }

  /** The value of the row whose order is least. */
  public static Column min_by(Column value, Column order) {
    return call("min_by", value, order);
  }

  /** The value of the row whose order is greatest. */
  public static Column max_by(Column value, Column order) {
    return call("max_by", value, order);
  }

  /** The first value in read order. */
  public static Column first(Column value) {
    return call("first", value);
  }

  /** The first value in read order. */
  public static Column first(String column) {
    return first(named(column));
  }

  /** The first value in read order, perhaps passing over nulls. */
  public static Column first(Column value, boolean ignoreNulls) {
    return call("first", value, ignoreNulls);
  }

  /** The first value in read order, perhaps passing over nulls. */
  public static Column first(String column, boolean ignoreNulls) {
    return first(named(column), ignoreNulls);
  }

  /** The last value in read order. */
  public static Column last(Column value) {
    return call("last", value);
  }

  /** The last value in read order. */
  public static Column last(String column) {
    return last(named(column));
  }

  /** The last value in read order, perhaps passing over nulls. */
  public static Column last(Column value, boolean ignoreNulls) {
    return call("last", value, ignoreNulls);
  }

  /** The last value in read order, perhaps passing over nulls. */
  public static Column last(String column, boolean ignoreNulls) {
    return last(named(column), ignoreNulls);
  }

  /** The sample standard deviation. */
  public static Column stddev(Column value) {
    return call("stddev", value);
  }

  /** The sample standard deviation. */
  public static Column stddev(String column) {
    return stddev(named(column));
  }

  /** The sample variance. */
  public static Column variance(Column value) {
    return call("variance", value);
  }

  /** The sample variance. */
  public static Column variance(String column) {
    return variance(named(column));
  }

  /** The same as {@link #stddev(Column)}. */
  public static Column stddev_samp(Column value) {
    return stddev(value);
  }

  /** The same as {@link #variance(Column)}. */
  public static Column var_samp(Column value) {
    return variance(value);
  }

  /** The population standard deviation. */
  public static Column stddev_pop(Column value) {
    return call("stddev_pop", value);
  }

  /** The population variance. */
  public static Column var_pop(Column value) {
    return call("var_pop", value);
  }

  /** Whether all values are true. */
  public static Column bool_and(Column value) {
    return call("bool_and", value);
  }

  /** Whether any value is true. */
  public static Column bool_or(Column value) {
    return call("bool_or", value);
  }

  /** The values that are not null, as an array. */
  public static Column collect_list(Column value) {
    return call("collect_list", value);
  }

  /** The values that are not null, as an array. */
  public static Column collect_list(String column) {
    return collect_list(named(column));
  }

  /** The distinct values that are not null, as an array. */
  public static Column collect_set(Column value) {
    return call("collect_set", value);
  }

  /** The distinct values that are not null, as an array. */
  public static Column collect_set(String column) {
    return collect_set(named(column));
  }

  /** About the number of distinct values. */
  public static Column approx_count_distinct(Column value) {
    return call("approx_count_distinct", value);
  }

  /** About the number of distinct values. */
  public static Column approx_count_distinct(String column) {
    return approx_count_distinct(named(column));
  }

  /** About the number of distinct values, with a relative standard deviation. */
  public static Column approx_count_distinct(Column value, double deviation) {
    return call("approx_count_distinct", value, deviation);
  }

  /**
   * The least of each group's greatest value: a safe cut for an archive whose partitions end at
   * different times.
   */
  public static Column min_of_max(Column value, Column group) {
    return call("min_of_max", value, group);
  }

  /** The {@code startingOffsets} that follow an archive which kept Kafka's coordinates. */
  public static Column next_offsets(Column topic, Column partition, Column offset) {
    return call("next_offsets", topic, partition, offset);
  }

  /** Tumbling windows, for {@code groupBy}. */
  public static Column window(Column time, String size) {
    return call("window", time, size);
  }

  /** Sliding windows, for {@code groupBy}. */
  public static Column window(Column time, String size, String slide) {
    return call("window", time, size, slide);
  }

  /** Sliding windows that start at an offset, for {@code groupBy}. */
  public static Column window(Column time, String size, String slide, String offset) {
    return call("window", time, size, slide, offset);
  }

  /** Windows whose size, and perhaps slide and offset, are params. */
  public static Column window(Column time, Column size, Column... slideAndOffset) {
    return call("window", Column.prepend(time, Column.prepend(size, slideAndOffset)));
  }

  /** Sessions that end after a gap, for {@code groupBy}. */
  public static Column session_window(Column time, String gap) {
    return call("session_window", time, gap);
  }

  /** Sessions that end after a gap, for {@code groupBy}. */
  public static Column session_window(Column time, Column gap) {
    return call("session_window", time, gap);
  }

  private static Column distinct(Column aggregate) {
    Expression.Call call = (Expression.Call) aggregate.expression();
    return new Column(new Expression.Call(call.name(), call.arguments(), true, null));
  }
}
