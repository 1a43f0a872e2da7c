// FunctionReferenceTest writes this file from the functions' definitions.
package dev.segue.api;

import static dev.segue.api.Column.call;

import org.jspecify.annotations.Nullable;

/** The part of {@link Functions} for dates and times, which are in UTC. */
public abstract sealed class TimeFunctions extends CalendarFunctions permits BytesFunctions {
  TimeFunctions() {}

  /** Parses a timestamp, as a cast does or by a pattern. */
  public static Column to_timestamp(Column s) {
    return call("to_timestamp", s);
  }

  /** SQL's {@code to_timestamp(s[, pattern])}. */
  public static Column to_timestamp(Column s, @Nullable Object pattern) {
    return call("to_timestamp", s, pattern);
  }

  /** The same as {@code to_timestamp}. */
  public static Column to_timestamp_ltz(Column s) {
    return call("to_timestamp_ltz", s);
  }

  /** The same as {@code to_timestamp}. */
  public static Column to_timestamp_ltz(Column s, @Nullable Object pattern) {
    return call("to_timestamp_ltz", s, pattern);
  }

  /** SQL's {@code try_to_timestamp(s[, pattern])}. */
  public static Column try_to_timestamp(Column s) {
    return call("try_to_timestamp", s);
  }

  /** SQL's {@code try_to_timestamp(s[, pattern])}. */
  public static Column try_to_timestamp(Column s, @Nullable Object pattern) {
    return call("try_to_timestamp", s, pattern);
  }

  /** Parses a date, or takes a timestamp's. */
  public static Column to_date(Column s) {
    return call("to_date", s);
  }

  /** SQL's {@code to_date(s[, pattern])}. */
  public static Column to_date(Column s, @Nullable Object pattern) {
    return call("to_date", s, pattern);
  }

  /** Writes a time by a pattern. */
  public static Column date_format(Column ts, @Nullable Object pattern) {
    return call("date_format", ts, pattern);
  }

  /**
   * The start of the {@code year}, {@code quarter}, {@code month}, {@code week} (Monday), {@code
   * day}, {@code hour}, {@code minute}, {@code second} or {@code millisecond}; null for other
   * units.
   */
  public static Column date_trunc(@Nullable Object unit, Column ts) {
    return call("date_trunc", unit, ts);
  }

  /** The year. */
  public static Column year(Column date) {
    return call("year", date);
  }

  /** The month, from 1. */
  public static Column month(Column date) {
    return call("month", date);
  }

  /** The day of the month. */
  public static Column day(Column date) {
    return call("day", date);
  }

  /** The same as {@code day}. */
  public static Column dayofmonth(Column date) {
    return call("dayofmonth", date);
  }

  /** 1 for Sunday to 7 for Saturday. */
  public static Column dayofweek(Column date) {
    return call("dayofweek", date);
  }

  /** The hour. */
  public static Column hour(Column ts) {
    return call("hour", ts);
  }

  /** The minute. */
  public static Column minute(Column ts) {
    return call("minute", ts);
  }

  /** The whole second. */
  public static Column second(Column ts) {
    return call("second", ts);
  }

  /** Some days later. With a unit first, it is {@code timestampadd}. */
  public static Column date_add(Column date, @Nullable Object days) {
    return call("date_add", date, days);
  }

  /** The same as {@code date_add}. */
  public static Column dateadd(Column date, @Nullable Object days) {
    return call("dateadd", date, days);
  }

  /** Some days earlier. */
  public static Column date_sub(Column date, @Nullable Object days) {
    return call("date_sub", date, days);
  }

  /** The days from {@code start} to {@code end}. With a unit first, it is {@code timestampdiff}. */
  public static Column datediff(Column end, Column start) {
    return call("datediff", end, start);
  }

  /** The same as {@code datediff}. */
  public static Column date_diff(Column end, Column start) {
    return call("date_diff", end, start);
  }

  /** Seconds since 1970. Text is parsed as {@code yyyy-MM-dd HH:mm:ss} by default. */
  public static Column unix_timestamp() {
    return call("unix_timestamp");
  }

  /** SQL's {@code unix_timestamp([ts[, pattern]])}. */
  public static Column unix_timestamp(Column ts) {
    return call("unix_timestamp", ts);
  }

  /** SQL's {@code unix_timestamp([ts[, pattern]])}. */
  public static Column unix_timestamp(Column ts, @Nullable Object pattern) {
    return call("unix_timestamp", ts, pattern);
  }

  /** The same as {@code unix_timestamp}. */
  public static Column to_unix_timestamp() {
    return call("to_unix_timestamp");
  }

  /** The same as {@code unix_timestamp}. */
  public static Column to_unix_timestamp(Column ts) {
    return call("to_unix_timestamp", ts);
  }

  /** The same as {@code unix_timestamp}. */
  public static Column to_unix_timestamp(Column ts, @Nullable Object pattern) {
    return call("to_unix_timestamp", ts, pattern);
  }

  /** Whole seconds since 1970, rounded down. */
  public static Column unix_seconds(Column ts) {
    return call("unix_seconds", ts);
  }

  /** Milliseconds since 1970. */
  public static Column unix_millis(Column ts) {
    return call("unix_millis", ts);
  }

  /** Microseconds since 1970. */
  public static Column unix_micros(Column ts) {
    return call("unix_micros", ts);
  }

  /** The time some seconds after 1970. */
  public static Column timestamp_seconds(Column x) {
    return call("timestamp_seconds", x);
  }

  /** The time some milliseconds after 1970. */
  public static Column timestamp_millis(Column n) {
    return call("timestamp_millis", n);
  }

  /** The time some microseconds after 1970. */
  public static Column timestamp_micros(Column n) {
    return call("timestamp_micros", n);
  }

  /** What a zone's clocks show at that time. */
  public static Column from_utc_timestamp(Column ts, @Nullable Object zone) {
    return call("from_utc_timestamp", ts, zone);
  }

  /** The time at which a zone's clocks show that. */
  public static Column to_utc_timestamp(Column ts, @Nullable Object zone) {
    return call("to_utc_timestamp", ts, zone);
  }

  /** The batch's time, which is the same when the batch is replayed. */
  public static Column current_timestamp() {
    return call("current_timestamp");
  }

  /** The same as {@code current_timestamp}. */
  public static Column now() {
    return call("now");
  }
}
