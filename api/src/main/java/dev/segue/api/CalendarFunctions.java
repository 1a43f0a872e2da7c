// FunctionReferenceTest writes this file from the functions' definitions.
package dev.segue.api;

import static dev.segue.api.Column.call;

import org.jspecify.annotations.Nullable;

/** The part of {@link Functions} for the calendar, and for making times. */
public abstract sealed class CalendarFunctions extends AggregateFunctions permits TimeFunctions {
  CalendarFunctions() {}

  /**
   * The {@code year}, {@code yearofweek}, {@code quarter}, {@code month}, {@code week}, {@code
   * day}, {@code dayofweek}, {@code dayofweek_iso}, {@code doy}, {@code hour}, {@code minute} or
   * {@code second} of a time, or a field of an interval.
   */
  public static Column extract(@Nullable Object field, Column x) {
    return call("extract", field, x);
  }

  /** The same as {@code extract}. */
  public static Column date_part(@Nullable Object field, Column x) {
    return call("date_part", field, x);
  }

  /** The same as {@code extract}. */
  public static Column datepart(@Nullable Object field, Column x) {
    return call("datepart", field, x);
  }

  /** The quarter, from 1. */
  public static Column quarter(Column date) {
    return call("quarter", date);
  }

  /** The ISO week. */
  public static Column weekofyear(Column date) {
    return call("weekofyear", date);
  }

  /** The day of the year, from 1. */
  public static Column dayofyear(Column date) {
    return call("dayofyear", date);
  }

  /** 0 for Monday to 6 for Sunday. */
  public static Column weekday(Column date) {
    return call("weekday", date);
  }

  /** The day of the week, in three letters. */
  public static Column dayname(Column date) {
    return call("dayname", date);
  }

  /** The month, in three letters. */
  public static Column monthname(Column date) {
    return call("monthname", date);
  }

  /** The last day of its month. */
  public static Column last_day(Column date) {
    return call("last_day", date);
  }

  /** The first such day after it. */
  public static Column next_day(Column date, @Nullable Object weekday) {
    return call("next_day", date, weekday);
  }

  /** Some months later, or that month's last day. */
  public static Column add_months(Column date, @Nullable Object months) {
    return call("add_months", date, months);
  }

  /**
   * The months from {@code start} to {@code end}, with the rest in months of 31 days, to eight
   * places.
   */
  public static Column months_between(Column end, @Nullable Object start) {
    return call("months_between", end, start);
  }

  /** SQL's {@code months_between(end, start[, round])}. */
  public static Column months_between(Column end, @Nullable Object start, @Nullable Object round) {
    return call("months_between", end, start, round);
  }

  /**
   * The first day of the {@code year}, {@code quarter}, {@code month} or {@code week}; null for
   * other units.
   */
  public static Column trunc(Column date, @Nullable Object unit) {
    return call("trunc", date, unit);
  }

  /** Some units later, from {@code microsecond} to {@code year}. */
  public static Column timestampadd(String unit, @Nullable Object count, Column ts) {
    return call("timestampadd", unit, count, ts);
  }

  /** The same as {@code timestampadd}. */
  public static Column timestamp_add(String unit, @Nullable Object count, Column ts) {
    return call("timestamp_add", unit, count, ts);
  }

  /** The whole units from {@code start} to {@code end}. */
  public static Column timestampdiff(String unit, Column start, Column end) {
    return call("timestampdiff", unit, start, end);
  }

  /** The same as {@code timestampdiff}. */
  public static Column timestamp_diff(String unit, Column start, Column end) {
    return call("timestamp_diff", unit, start, end);
  }

  /** The same as {@code timestampdiff}. */
  public static Column timediff(String unit, Column start, Column end) {
    return call("timediff", unit, start, end);
  }

  /** The start of the interval that it falls in, counted from 1970 or an origin. */
  public static Column time_bucket(Column size, @Nullable Object ts) {
    return call("time_bucket", size, ts);
  }

  /** SQL's {@code time_bucket(size, ts[, origin])}. */
  public static Column time_bucket(Column size, @Nullable Object ts, @Nullable Object origin) {
    return call("time_bucket", size, ts, origin);
  }

  /** A window's last microsecond. It is an event time if the window is. */
  public static Column window_time(Column window) {
    return call("window_time", window);
  }

  /** The date of the batch's time. */
  public static Column current_date() {
    return call("current_date");
  }

  /** The same as {@code current_date}. */
  public static Column curdate() {
    return call("curdate");
  }

  /** The batch's time, with no zone. */
  public static Column localtimestamp() {
    return call("localtimestamp");
  }

  /** The zone of expressions. */
  public static Column current_timezone() {
    return call("current_timezone");
  }

  /** A date. */
  public static Column make_date(Column year, @Nullable Object month, @Nullable Object day) {
    return call("make_date", year, month, day);
  }

  /** A timestamp. */
  public static Column make_timestamp(
      Column year,
      @Nullable Object month,
      @Nullable Object day,
      @Nullable Object hour,
      @Nullable Object minute,
      @Nullable Object second) {
    return call("make_timestamp", year, month, day, hour, minute, second);
  }

  /** SQL's {@code make_timestamp(year, month, day, hour, minute, second[, zone])}. */
  public static Column make_timestamp(
      Column year,
      @Nullable Object month,
      @Nullable Object day,
      @Nullable Object hour,
      @Nullable Object minute,
      @Nullable Object second,
      @Nullable Object zone) {
    return call("make_timestamp", year, month, day, hour, minute, second, zone);
  }

  /** The same as {@code make_timestamp}. */
  public static Column make_timestamp_ltz(
      Column year,
      @Nullable Object month,
      @Nullable Object day,
      @Nullable Object hour,
      @Nullable Object minute,
      @Nullable Object second) {
    return call("make_timestamp_ltz", year, month, day, hour, minute, second);
  }

  /** The same as {@code make_timestamp}. */
  public static Column make_timestamp_ltz(
      Column year,
      @Nullable Object month,
      @Nullable Object day,
      @Nullable Object hour,
      @Nullable Object minute,
      @Nullable Object second,
      @Nullable Object zone) {
    return call("make_timestamp_ltz", year, month, day, hour, minute, second, zone);
  }

  /** SQL's {@code try_make_timestamp(year, month, day, hour, minute, second[, zone])}. */
  public static Column try_make_timestamp(
      Column year,
      @Nullable Object month,
      @Nullable Object day,
      @Nullable Object hour,
      @Nullable Object minute,
      @Nullable Object second) {
    return call("try_make_timestamp", year, month, day, hour, minute, second);
  }

  /** SQL's {@code try_make_timestamp(year, month, day, hour, minute, second[, zone])}. */
  public static Column try_make_timestamp(
      Column year,
      @Nullable Object month,
      @Nullable Object day,
      @Nullable Object hour,
      @Nullable Object minute,
      @Nullable Object second,
      @Nullable Object zone) {
    return call("try_make_timestamp", year, month, day, hour, minute, second, zone);
  }

  /** The same as {@code try_make_timestamp}. */
  public static Column try_make_timestamp_ltz(
      Column year,
      @Nullable Object month,
      @Nullable Object day,
      @Nullable Object hour,
      @Nullable Object minute,
      @Nullable Object second) {
    return call("try_make_timestamp_ltz", year, month, day, hour, minute, second);
  }

  /** The same as {@code try_make_timestamp}. */
  public static Column try_make_timestamp_ltz(
      Column year,
      @Nullable Object month,
      @Nullable Object day,
      @Nullable Object hour,
      @Nullable Object minute,
      @Nullable Object second,
      @Nullable Object zone) {
    return call("try_make_timestamp_ltz", year, month, day, hour, minute, second, zone);
  }

  /** A timestamp with no zone. */
  public static Column make_timestamp_ntz(
      Column year,
      @Nullable Object month,
      @Nullable Object day,
      @Nullable Object hour,
      @Nullable Object minute,
      @Nullable Object second) {
    return call("make_timestamp_ntz", year, month, day, hour, minute, second);
  }

  /** SQL's {@code try_make_timestamp_ntz(year, month, day, hour, minute, second)}. */
  public static Column try_make_timestamp_ntz(
      Column year,
      @Nullable Object month,
      @Nullable Object day,
      @Nullable Object hour,
      @Nullable Object minute,
      @Nullable Object second) {
    return call("try_make_timestamp_ntz", year, month, day, hour, minute, second);
  }

  /** An interval of days to seconds. */
  public static Column make_dt_interval() {
    return call("make_dt_interval");
  }

  /** SQL's {@code make_dt_interval([days[, hours[, minutes[, seconds]]]])}. */
  public static Column make_dt_interval(Column days) {
    return call("make_dt_interval", days);
  }

  /** SQL's {@code make_dt_interval([days[, hours[, minutes[, seconds]]]])}. */
  public static Column make_dt_interval(Column days, @Nullable Object hours) {
    return call("make_dt_interval", days, hours);
  }

  /** SQL's {@code make_dt_interval([days[, hours[, minutes[, seconds]]]])}. */
  public static Column make_dt_interval(
      Column days, @Nullable Object hours, @Nullable Object minutes) {
    return call("make_dt_interval", days, hours, minutes);
  }

  /** SQL's {@code make_dt_interval([days[, hours[, minutes[, seconds]]]])}. */
  public static Column make_dt_interval(
      Column days, @Nullable Object hours, @Nullable Object minutes, @Nullable Object seconds) {
    return call("make_dt_interval", days, hours, minutes, seconds);
  }

  /** An interval of years and months. */
  public static Column make_ym_interval() {
    return call("make_ym_interval");
  }

  /** SQL's {@code make_ym_interval([years[, months]])}. */
  public static Column make_ym_interval(Column years) {
    return call("make_ym_interval", years);
  }

  /** SQL's {@code make_ym_interval([years[, months]])}. */
  public static Column make_ym_interval(Column years, @Nullable Object months) {
    return call("make_ym_interval", years, months);
  }

  /** The date some days after 1970 began. */
  public static Column date_from_unix_date(Column days) {
    return call("date_from_unix_date", days);
  }

  /** Days since 1970. */
  public static Column unix_date(Column date) {
    return call("unix_date", date);
  }

  /** Seconds since 1970 as text, by default as {@code yyyy-MM-dd HH:mm:ss}. */
  public static Column from_unixtime(Column seconds) {
    return call("from_unixtime", seconds);
  }

  /** SQL's {@code from_unixtime(seconds[, pattern])}. */
  public static Column from_unixtime(Column seconds, @Nullable Object pattern) {
    return call("from_unixtime", seconds, pattern);
  }

  /** As {@code to_date}, or null if it does not parse. */
  public static Column try_to_date(Column s) {
    return call("try_to_date", s);
  }

  /** SQL's {@code try_to_date(s[, pattern])}. */
  public static Column try_to_date(Column s, @Nullable Object pattern) {
    return call("try_to_date", s, pattern);
  }

  /** Parses a timestamp with no zone. */
  public static Column to_timestamp_ntz(Column s) {
    return call("to_timestamp_ntz", s);
  }

  /** SQL's {@code to_timestamp_ntz(s[, pattern])}. */
  public static Column to_timestamp_ntz(Column s, @Nullable Object pattern) {
    return call("to_timestamp_ntz", s, pattern);
  }

  /** What one zone's clocks show when those of another, by default UTC, show that. */
  public static Column convert_timezone(@Nullable Object to, Column ts) {
    return call("convert_timezone", to, ts);
  }

  /** SQL's {@code convert_timezone([from,] to, ts)}. */
  public static Column convert_timezone(@Nullable Object from, @Nullable Object to, Column ts) {
    return call("convert_timezone", from, to, ts);
  }
}
