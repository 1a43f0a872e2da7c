package dev.segue.expressions.function.time;

import static dev.segue.expressions.function.FunctionDefinition.define;

import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.function.FunctionDefinition;
import dev.segue.expressions.function.nested.NestedAccessors;
import dev.segue.expressions.kernel.KernelCall;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.expressions.kernel.Micros;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAdjusters;
import java.util.List;
import java.util.Locale;

/** Functions that count in weeks, months and other units of the calendar. */
public final class CalendarBuiltins {
  private static final DataType DATE = Primitive.DATE;
  private static final DataType STRING = Primitive.STRING;
  private static final int DAYS_PER_LONG_MONTH = 31;

  public static final List<FunctionDefinition> ALL =
      List.of(
          define(
                  "extract date_part datepart",
                  "extract(field from x), date_part(field, x)",
                  "The `year`, `yearofweek`, `quarter`, `month`, `week`, `day`, `dayofweek`, `dayofweek_iso`, `doy`, `hour`, `minute` or `second` of a time, or a field of an interval.",
                  "extract(second from timestamp '2025-01-31 08:05:09.5')",
                  "9.500000",
                  TimeFields::extract)
              .inJava("Object field, Column x"),
          define(
              "quarter",
              "quarter(date)",
              "The quarter, from 1.",
              "quarter('2025-04-01')",
              "2",
              call -> TimeFields.ofDate(call, "quarter")),
          define(
              "weekofyear",
              "weekofyear(date)",
              "The ISO week.",
              "weekofyear('2024-12-30')",
              "1",
              call -> TimeFields.ofDate(call, "week")),
          define(
              "dayofyear",
              "dayofyear(date)",
              "The day of the year, from 1.",
              "dayofyear('2025-02-01')",
              "32",
              call -> TimeFields.ofDate(call, "doy")),
          define(
              "weekday",
              "weekday(date)",
              "0 for Monday to 6 for Sunday.",
              "weekday('2025-01-31')",
              "4",
              call ->
                  call.exact(
                      Primitive.INT,
                      (rows, row) -> date(rows, row).getDayOfWeek().ordinal(),
                      call.arguments(DATE))),
          define(
              "dayname",
              "dayname(date)",
              "The day of the week, in three letters.",
              "dayname('2025-01-31')",
              "Fri",
              call ->
                  call.boxed(
                      STRING,
                      (rows, row) -> abbreviate(date(rows, row).getDayOfWeek()),
                      call.arguments(DATE))),
          define(
              "monthname",
              "monthname(date)",
              "The month, in three letters.",
              "monthname('2025-01-31')",
              "Jan",
              call ->
                  call.boxed(
                      STRING,
                      (rows, row) -> abbreviate(date(rows, row).getMonth()),
                      call.arguments(DATE))),
          define(
              "last_day",
              "last_day(date)",
              "The last day of its month.",
              "last_day('2024-02-10')",
              "2024-02-29",
              call ->
                  call.exact(
                      DATE,
                      (rows, row) -> days(date(rows, row).with(TemporalAdjusters.lastDayOfMonth())),
                      call.arguments(DATE))),
          define(
              "next_day",
              "next_day(date, weekday)",
              "The first such day after it.",
              "next_day('2025-01-31', 'Mon')",
              "2025-02-03",
              call -> call.exact(DATE, CalendarBuiltins::nextDay, call.arguments(DATE, STRING))),
          define(
              "add_months",
              "add_months(date, months)",
              "Some months later, or that month's last day.",
              "add_months('2025-01-31', 1)",
              "2025-02-28",
              call ->
                  call.exact(
                      DATE,
                      (rows, row) -> days(date(rows, row).plusMonths(rows.longs(1)[row])),
                      call.arguments(DATE, Primitive.INT))),
          define(
              "months_between",
              "months_between(end, start[, round])",
              "The months from `start` to `end`, with the rest in months of 31 days, to eight places.",
              "months_between('2025-02-28', '2024-12-31')",
              "2.0",
              call ->
                  call.total(
                      Primitive.DOUBLE,
                      rows -> rows.eachDouble(row -> monthsBetween(rows, row)),
                      call.takes(2, 3).argument(0, Primitive.TIMESTAMP),
                      call.argument(1, Primitive.TIMESTAMP),
                      call.argumentOr(2, Primitive.BOOLEAN, true))),
          define(
              "trunc",
              "trunc(date, unit)",
              "The first day of the `year`, `quarter`, `month` or `week`; null for other units.",
              "trunc('2025-05-20', 'quarter')",
              "2025-04-01",
              DateTruncation::bindDate),
          define(
                  "timestampadd timestamp_add",
                  "timestampadd(unit, count, ts)",
                  "Some units later, from `microsecond` to `year`.",
                  "timestampadd(hour, 25, '2025-01-31')",
                  "2025-02-01 01:00:00",
                  TimeUnits::add)
              .inJava("String unit, Object count, Column ts"),
          define(
                  "timestampdiff timestamp_diff timediff",
                  "timestampdiff(unit, start, end)",
                  "The whole units from `start` to `end`.",
                  "timestampdiff(week, '2025-01-01', '2025-01-31')",
                  "4",
                  TimeUnits::between)
              .inJava("String unit, Column start, Column end"),
          define(
              "time_bucket",
              "time_bucket(size, ts[, origin])",
              "The start of the interval that it falls in, counted from 1970 or an origin.",
              "time_bucket(interval 15 minutes, timestamp '2025-01-31 08:20:00')",
              "2025-01-31 08:15:00",
              TimeUnits::bucket),
          define(
              "window_time",
              "window_time(window)",
              "A window's last microsecond. It is an event time if the window is.",
              "window_time(named_struct('start', timestamp '2025-01-01', 'end', timestamp '2025-01-02'))",
              "2025-01-01 23:59:59.999999",
              CalendarBuiltins::windowTime));

  private CalendarBuiltins() {}

  private static LocalDate date(KernelCall rows, int row) {
    return LocalDate.ofEpochDay(rows.longs(0)[row]);
  }

  static long days(LocalDate date) {
    return Math.toIntExact(date.toEpochDay());
  }

  private static String abbreviate(Enum<?> value) {
    return value.name().charAt(0) + value.name().substring(1, 3).toLowerCase(Locale.ROOT);
  }

  private static long nextDay(KernelCall rows, int row) {
    String name = rows.string(1, row).toUpperCase(Locale.ROOT);
    for (DayOfWeek day : DayOfWeek.values()) {
      if (day.name().equals(name)
          || ((name.length() == 2 || name.length() == 3) && day.name().startsWith(name))) {
        return days(date(rows, row).with(TemporalAdjusters.next(day)));
      }
    }
    return rows.fail(
        row, "that is not a day of the week. Write one such as `Mo`, `Mon` or `Monday`.");
  }

  private static double monthsBetween(KernelCall rows, int row) {
    LocalDateTime end = TimeUnits.local(rows.longs(0)[row]);
    LocalDateTime start = TimeUnits.local(rows.longs(1)[row]);
    double months =
        (double)
            (end.getLong(ChronoField.PROLEPTIC_MONTH) - start.getLong(ChronoField.PROLEPTIC_MONTH));
    if (end.getDayOfMonth() == start.getDayOfMonth()
        || (endsMonth(end.toLocalDate()) && endsMonth(start.toLocalDate()))) {
      return months;
    }
    long secondsPerDay = Micros.PER_DAY / Micros.PER_SECOND;
    long seconds =
        (end.getDayOfMonth() - start.getDayOfMonth()) * secondsPerDay
            + end.toLocalTime().toSecondOfDay()
            - start.toLocalTime().toSecondOfDay();
    double exact = months + seconds / (double) (DAYS_PER_LONG_MONTH * secondsPerDay);
    return rows.longs(2)[row] == 0 ? exact : Math.round(exact * 1e8) / 1e8;
  }

  private static boolean endsMonth(LocalDate date) {
    return date.getDayOfMonth() == date.lengthOfMonth();
  }

  private static KernelNode windowTime(CallSite call) {
    if (!(call.takes(1).type(0) instanceof StructType window)
        || !window.names().equals(List.of("start", "end"))
        || !window.type(1).isTimestamp()) {
      throw call.misfit(0, "a window");
    }
    return call.exact(
        window.type(1),
        (rows, row) -> Math.decrementExact(rows.longs(0)[row]),
        NestedAccessors.member(call, "end"));
  }
}
