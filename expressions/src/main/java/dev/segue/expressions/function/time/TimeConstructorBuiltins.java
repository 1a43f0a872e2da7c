package dev.segue.expressions.function.time;

import static dev.segue.expressions.function.FunctionDefinition.define;

import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.function.CompiledArgument;
import dev.segue.expressions.function.FunctionDefinition;
import dev.segue.expressions.kernel.Constant;
import dev.segue.expressions.kernel.KernelCall;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.expressions.kernel.Micros;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Values;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;

/** Functions that make dates, timestamps and intervals of numbers, text or the clock. */
public final class TimeConstructorBuiltins {
  private static final DataType INT = Primitive.INT;
  private static final DataType DATE = Primitive.DATE;
  private static final DataType STRING = Primitive.STRING;
  private static final DataType TIMESTAMP = Primitive.TIMESTAMP;
  private static final DataType LOCAL = Primitive.TIMESTAMP_NTZ;

  /** It is stored as microseconds. */
  private static final DataType SECONDS = new DecimalType(18, Micros.SCALE);

  public static final List<FunctionDefinition> ALL =
      List.of(
          define(
              "current_date curdate",
              "current_date()",
              "The date of the batch's time.",
              "typeof(current_date)",
              "date",
              call -> call.cast(TimeBuiltins.now(call.takes(0)), DATE)),
          define(
              "localtimestamp",
              "localtimestamp()",
              "The batch's time, with no zone.",
              "typeof(localtimestamp())",
              "timestamp_ntz",
              call -> call.cast(TimeBuiltins.now(call.takes(0)), LOCAL)),
          define(
              "current_timezone",
              "current_timezone()",
              "The zone of expressions.",
              "current_timezone()",
              "UTC",
              call -> call.boxed(STRING, (rows, row) -> "UTC", call.takes(0).arguments(0))),
          define(
              "make_date",
              "make_date(year, month, day)",
              "A date.",
              "make_date(2025, 1, 31)",
              "2025-01-31",
              call ->
                  call.exact(
                      DATE,
                      (rows, row) -> CalendarBuiltins.days(date(rows, row)),
                      call.arguments(INT, INT, INT))),
          define(
              "make_timestamp make_timestamp_ltz",
              "make_timestamp(year, month, day, hour, minute, second[, zone])",
              "A timestamp.",
              "make_timestamp(2025, 1, 31, 8, 5, 9.5, '+01:00')",
              "2025-01-31 07:05:09.5",
              call -> timestamp(call, TIMESTAMP)),
          define(
              "try_make_timestamp try_make_timestamp_ltz",
              "try_make_timestamp(year, month, day, hour, minute, second[, zone])",
              "The same, or null if there is no such time.",
              "try_make_timestamp(2025, 2, 30, 0, 0, 0)",
              "null",
              call -> timestamp(call, TIMESTAMP)),
          define(
              "make_timestamp_ntz",
              "make_timestamp_ntz(year, month, day, hour, minute, second)",
              "A timestamp with no zone.",
              "make_timestamp_ntz(2025, 1, 31, 8, 5, 60)",
              "2025-01-31 08:06:00",
              call -> timestamp(call.takes(6), LOCAL)),
          define(
              "try_make_timestamp_ntz",
              "try_make_timestamp_ntz(year, month, day, hour, minute, second)",
              "The same, or null if there is no such time.",
              "try_make_timestamp_ntz(2025, 1, 1, 24, 0, 0)",
              "null",
              call -> timestamp(call.takes(6), LOCAL)),
          define(
              "make_dt_interval",
              "make_dt_interval([days[, hours[, minutes[, seconds]]]])",
              "An interval of days to seconds.",
              "make_dt_interval(1, 2) = interval 26 hours",
              "true",
              call ->
                  call.exact(
                      IntervalType.DAY_TO_SECOND,
                      TimeConstructorBuiltins::dayTime,
                      call.takes(0, 4).argumentOr(0, INT, 0),
                      call.argumentOr(1, INT, 0),
                      call.argumentOr(2, INT, 0),
                      call.argumentOr(3, SECONDS, 0))),
          define(
              "make_ym_interval",
              "make_ym_interval([years[, months]])",
              "An interval of years and months.",
              "make_ym_interval(1, 2) = interval 14 months",
              "true",
              call ->
                  call.exact(
                      IntervalType.YEAR_TO_MONTH,
                      (rows, row) -> Math.toIntExact(12 * rows.longs(0)[row] + rows.longs(1)[row]),
                      call.takes(0, 2).argumentOr(0, INT, 0),
                      call.argumentOr(1, INT, 0))),
          define(
              "date_from_unix_date",
              "date_from_unix_date(days)",
              "The date some days after 1970 began.",
              "date_from_unix_date(31)",
              "1970-02-01",
              call -> call.total(DATE, rows -> rows.result(rows.longs(0)), call.arguments(INT))),
          define(
              "unix_date",
              "unix_date(date)",
              "Days since 1970.",
              "unix_date(date '1970-02-01')",
              "31",
              call -> call.total(INT, rows -> rows.result(rows.longs(0)), call.arguments(DATE))),
          define(
              "from_unixtime",
              "from_unixtime(seconds[, pattern])",
              "Seconds since 1970 as text, by default as `yyyy-MM-dd HH:mm:ss`.",
              "from_unixtime(60)",
              "1970-01-01 00:01:00",
              TimeText::formatSeconds),
          define(
              "try_to_date",
              "try_to_date(s[, pattern])",
              "As `to_date`, or null if it does not parse.",
              "try_to_date('2025-02-30')",
              "null",
              TimeText::toDate),
          define(
              "to_timestamp_ntz",
              "to_timestamp_ntz(s[, pattern])",
              "Parses a timestamp with no zone.",
              "to_timestamp_ntz('2025-01-31 08:05:00+02:00')",
              "2025-01-31 08:05:00",
              TimeText::toLocal),
          define(
                  "convert_timezone",
                  "convert_timezone([from,] to, ts)",
                  "What one zone's clocks show when those of another, by default UTC, show that.",
                  "convert_timezone('Europe/Berlin', 'Asia/Tokyo', '2025-01-31 08:00:00')",
                  "2025-01-31 16:00:00",
                  TimeConstructorBuiltins::convertZone)
              .inJava("Object to, Column ts; Object from, Object to, Column ts"));

  private TimeConstructorBuiltins() {}

  private static LocalDate date(KernelCall rows, int row) {
    return LocalDate.of(rows.integer(0, row), rows.integer(1, row), rows.integer(2, row));
  }

  private static KernelNode timestamp(CallSite call, DataType type) {
    if (call.size() == 1) {
      return call.cast(call.argument(0, DATE), type);
    }
    KernelNode[] inputs =
        Arrays.copyOf(call.arguments(6, INT, INT, INT, INT, INT, SECONDS, STRING), 7);
    inputs[6] = call.argumentOr(6, STRING, "UTC");
    CompiledArgument<ZoneId> zone = new CompiledArgument<>(call, inputs[6], TimeBuiltins::zone);
    return call.exact(
        type,
        (rows, row) -> {
          long micros = rows.longs(5)[row];
          if (micros < 0 || micros > Micros.PER_MINUTE) {
            return rows.fail(row, "the seconds must be from 0 to 60");
          }
          LocalDateTime time =
              date(rows, row)
                  .atTime(rows.integer(3, row), rows.integer(4, row))
                  .plus(micros, ChronoUnit.MICROS);
          return Values.micros(time.atZone(zone.at(rows.bytes(6), row)).toInstant());
        },
        inputs);
  }

  private static long dayTime(KernelCall rows, int row) {
    long minutes = (rows.longs(0)[row] * 24 + rows.longs(1)[row]) * 60 + rows.longs(2)[row];
    return Math.addExact(Math.multiplyExact(minutes, Micros.PER_MINUTE), rows.longs(3)[row]);
  }

  private static KernelNode convertZone(CallSite call) {
    int last = call.takes(2, 3).size() - 1;
    KernelNode source = last == 2 ? call.argument(0, STRING) : Constant.of(STRING, "UTC");
    KernelNode target = call.argument(last - 1, STRING);
    CompiledArgument<ZoneId> from = new CompiledArgument<>(call, source, TimeBuiltins::zone);
    CompiledArgument<ZoneId> to = new CompiledArgument<>(call, target, TimeBuiltins::zone);
    return call.exact(
        LOCAL,
        (rows, row) ->
            Values.micros(
                TimeUnits.local(rows.longs(2)[row])
                    .atZone(from.at(rows.bytes(0), row))
                    .withZoneSameInstant(to.at(rows.bytes(1), row))
                    .toLocalDateTime()),
        source,
        target,
        call.argument(last, LOCAL));
  }
}
