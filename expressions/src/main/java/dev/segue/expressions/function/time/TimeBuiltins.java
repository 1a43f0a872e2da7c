package dev.segue.expressions.function.time;

import static dev.segue.expressions.function.FunctionDefinition.define;

import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.function.CompiledArgument;
import dev.segue.expressions.function.FunctionDefinition;
import dev.segue.expressions.function.operator.Arithmetic;
import dev.segue.expressions.kernel.FunctionKernel;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.expressions.kernel.Micros;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.text.Timestamps;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Values;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntToLongFunction;
import java.util.function.LongSupplier;

/** Functions of dates and timestamps, in UTC. */
public final class TimeBuiltins {

  private static final DataType TIMESTAMP = Primitive.TIMESTAMP;

  /** 1970 began on a Thursday. */
  private static final int EPOCH_DAYS_AFTER_SUNDAY = 4;

  private static final String OVERFLOW = "the result overflows timestamp";

  public static final List<FunctionDefinition> ALL =
      List.of(
          define(
              "to_timestamp to_timestamp_ltz",
              "to_timestamp(s[, pattern])",
              "Parses a timestamp, as a cast does or by a pattern.",
              "to_timestamp('31.01.2025 08:05', 'dd.MM.yyyy HH:mm')",
              "2025-01-31 08:05:00",
              TimeText::toTimestamp),
          define(
              "try_to_timestamp",
              "try_to_timestamp(s[, pattern])",
              "The same, or null if it does not parse.",
              "try_to_timestamp('soon')",
              "null",
              TimeText::toTimestamp),
          define(
              "to_date",
              "to_date(s[, pattern])",
              "Parses a date, or takes a timestamp's.",
              "to_date('02/03/2025', 'MM/dd/yyyy')",
              "2025-02-03",
              TimeText::toDate),
          define(
              "date_format",
              "date_format(ts, pattern)",
              "Writes a time by a pattern.",
              "date_format('2025-01-31', 'EEE d MMM')",
              "Fri 31 Jan",
              TimeText::format),
          define(
                  "date_trunc",
                  "date_trunc(unit, ts)",
                  "The start of the `year`, `quarter`, `month`, `week` (Monday), `day`, `hour`, `minute`, `second` or `millisecond`; null for other units.",
                  "date_trunc('week', '2025-01-31')",
                  "2025-01-27 00:00:00",
                  DateTruncation::bind)
              .inJava("Object unit, Column ts"),
          define(
              "year",
              "year(date)",
              "The year.",
              "year('2025-01-31')",
              "2025",
              call -> partOfDate(call, days -> row -> LocalDate.ofEpochDay(days[row]).getYear())),
          define(
              "month",
              "month(date)",
              "The month, from 1.",
              "month('2025-01-31')",
              "1",
              call ->
                  partOfDate(call, days -> row -> LocalDate.ofEpochDay(days[row]).getMonthValue())),
          define(
              "day dayofmonth",
              "day(date)",
              "The day of the month.",
              "day('2025-01-31')",
              "31",
              call ->
                  partOfDate(call, days -> row -> LocalDate.ofEpochDay(days[row]).getDayOfMonth())),
          define(
              "dayofweek",
              "dayofweek(date)",
              "1 for Sunday to 7 for Saturday.",
              "dayofweek('2025-01-31')",
              "6",
              call ->
                  partOfDate(
                      call,
                      days -> row -> Math.floorMod(days[row] + EPOCH_DAYS_AFTER_SUNDAY, 7L) + 1)),
          define(
              "hour",
              "hour(ts)",
              "The hour.",
              "hour('2025-01-31 08:05:09')",
              "8",
              call -> partOfDay(call, Micros.PER_HOUR, 24)),
          define(
              "minute",
              "minute(ts)",
              "The minute.",
              "minute('2025-01-31 08:05:09')",
              "5",
              call -> partOfDay(call, Micros.PER_MINUTE, 60)),
          define(
              "second",
              "second(ts)",
              "The whole second.",
              "second('2025-01-31 08:05:09.9')",
              "9",
              call -> partOfDay(call, Micros.PER_SECOND, 60)),
          define(
              "date_add dateadd",
              "date_add(date, days)",
              "Some days later. With a unit first, it is `timestampadd`.",
              "date_add('2025-01-31', 1)",
              "2025-02-01",
              call -> call.size() == 3 ? TimeUnits.add(call) : shiftDays(call, Arithmetic.ADD)),
          define(
              "date_sub",
              "date_sub(date, days)",
              "Some days earlier.",
              "date_sub('2025-01-01', 1)",
              "2024-12-31",
              call -> shiftDays(call, Arithmetic.SUBTRACT)),
          define(
                  "datediff date_diff",
                  "datediff(end, start)",
                  "The days from `start` to `end`. With a unit first, it is `timestampdiff`.",
                  "datediff('2025-03-01', '2025-02-01')",
                  "28",
                  call ->
                      call.size() == 3
                          ? TimeUnits.between(call)
                          : Arithmetic.SUBTRACT.onLongs(
                              call,
                              Primitive.INT,
                              call.takes(2).argument(0, Primitive.DATE),
                              call.argument(1, Primitive.DATE)))
              .inJava("Column end, Column start"),
          define(
              "unix_timestamp to_unix_timestamp",
              "unix_timestamp([ts[, pattern]])",
              "Seconds since 1970. Text is parsed as `yyyy-MM-dd HH:mm:ss` by default.",
              "unix_timestamp('1970-01-01 00:01:00')",
              "60",
              call -> unixSeconds(call.takes(0, 2))),
          define(
              "unix_seconds",
              "unix_seconds(ts)",
              "Whole seconds since 1970, rounded down.",
              "unix_seconds(timestamp '1969-12-31 23:59:59.5')",
              "-1",
              call -> sinceEpoch(call, Micros.PER_SECOND)),
          define(
              "unix_millis",
              "unix_millis(ts)",
              "Milliseconds since 1970.",
              "unix_millis(timestamp '1970-01-01 00:00:01')",
              "1000",
              call -> sinceEpoch(call, Micros.PER_MILLISECOND)),
          define(
              "unix_micros",
              "unix_micros(ts)",
              "Microseconds since 1970.",
              "unix_micros(timestamp '1970-01-01 00:00:01')",
              "1000000",
              call -> sinceEpoch(call, 1)),
          define(
              "timestamp_seconds",
              "timestamp_seconds(x)",
              "The time some seconds after 1970.",
              "timestamp_seconds(1.5)",
              "1970-01-01 00:00:01.5",
              call -> fromSeconds(call.takes(1))),
          define(
              "timestamp_millis",
              "timestamp_millis(n)",
              "The time some milliseconds after 1970.",
              "timestamp_millis(1735689600000)",
              "2025-01-01 00:00:00",
              call -> afterEpoch(call.takes(1), Micros.PER_MILLISECOND)),
          define(
              "timestamp_micros",
              "timestamp_micros(n)",
              "The time some microseconds after 1970.",
              "timestamp_micros(-1)",
              "1969-12-31 23:59:59.999999",
              call -> afterEpoch(call.takes(1), 1)),
          define(
              "from_utc_timestamp",
              "from_utc_timestamp(ts, zone)",
              "What a zone's clocks show at that time.",
              "from_utc_timestamp('2025-07-01', 'Europe/Berlin')",
              "2025-07-01 02:00:00",
              call -> shiftZone(call, ZoneShift.FROM_UTC)),
          define(
              "to_utc_timestamp",
              "to_utc_timestamp(ts, zone)",
              "The time at which a zone's clocks show that.",
              "to_utc_timestamp('2025-07-01', '-04:00')",
              "2025-07-01 04:00:00",
              call -> shiftZone(call, ZoneShift.TO_UTC)),
          define(
              "current_timestamp now",
              "current_timestamp()",
              "The batch's time, which is the same when the batch is replayed.",
              "typeof(current_timestamp())",
              "timestamp",
              call -> now(call.takes(0))));

  private enum ZoneShift {
    FROM_UTC,
    TO_UTC
  }

  private TimeBuiltins() {}

  static KernelNode now(CallSite call) {
    LongSupplier batchTime = call.environment().batchTimeMicros();
    return call.operation(
        TIMESTAMP,
        List.of(),
        rows -> {
          long[] times = new long[rows.size()];
          Arrays.fill(times, batchTime.getAsLong());
          return rows.result(times);
        },
        FunctionKernel.Nulls.PROPAGATE,
        FunctionKernel.Risk.NONE);
  }

  /** Given the dates as days since 1970, {@code perRow} gives the function of a row. */
  private static KernelNode partOfDate(CallSite call, Function<long[], IntToLongFunction> perRow) {
    return call.total(
        Primitive.INT,
        rows -> rows.eachLong(perRow.apply(rows.longs(0))),
        call.arguments(Primitive.DATE));
  }

  private static KernelNode shiftDays(CallSite call, Arithmetic operator) {
    return operator.onLongs(
        call,
        Primitive.DATE,
        call.takes(2).argument(0, Primitive.DATE),
        call.argument(1, Primitive.INT));
  }

  private static KernelNode partOfDay(CallSite call, long unit, long cycle) {
    return call.total(
        Primitive.INT,
        rows -> {
          long[] micros = rows.longs(0);
          return rows.eachLong(row -> Math.floorMod(micros[row], unit * cycle) / unit);
        },
        call.arguments(TIMESTAMP));
  }

  /** Unlike a cast, it rounds towards zero. */
  private static KernelNode unixSeconds(CallSite call) {
    return call.total(
        Primitive.BIGINT,
        rows -> {
          long[] micros = rows.longs(0);
          return rows.eachLong(row -> micros[row] / Micros.PER_SECOND);
        },
        call.size() == 0 ? now(call) : TimeText.byPatternOrDefault(call));
  }

  private static KernelNode sinceEpoch(CallSite call, long unit) {
    return call.total(
        Primitive.BIGINT,
        rows -> {
          long[] micros = rows.longs(0);
          return unit == 1
              ? rows.result(micros)
              : rows.eachLong(row -> Math.floorDiv(micros[row], unit));
        },
        call.arguments(TIMESTAMP));
  }

  private static KernelNode afterEpoch(CallSite call, long unit) {
    return call.partial(
        TIMESTAMP, rows -> Micros.times(rows, unit, OVERFLOW), call.argument(0, Primitive.BIGINT));
  }

  private static KernelNode fromSeconds(CallSite call) {
    if (call.type(0).isIntegral()) {
      return afterEpoch(call, Micros.PER_SECOND);
    } else if (call.type(0) instanceof DecimalType) {
      return call.cast(call.argument(0), TIMESTAMP);
    }
    return call.total(
        TIMESTAMP,
        rows -> {
          double[] seconds = rows.doubles(0);
          return rows.eachLong(
              row ->
                  Double.isFinite(seconds[row])
                      ? (long) (seconds[row] * Micros.PER_SECOND)
                      : rows.setNull(row));
        },
        call.argument(0, Primitive.DOUBLE));
  }

  private static KernelNode shiftZone(CallSite call, ZoneShift shift) {
    KernelNode[] inputs = call.arguments(TIMESTAMP, Primitive.STRING);
    CompiledArgument<ZoneId> zone = new CompiledArgument<>(call, inputs[1], TimeBuiltins::zone);
    return call.partial(
        TIMESTAMP,
        rows ->
            rows.eachLong(
                row -> {
                  Instant time = Values.instant(rows.longs(0)[row]);
                  ZoneId other = zone.at(rows.bytes(1), row);
                  try {
                    return Values.micros(
                        shift == ZoneShift.FROM_UTC
                            ? time.plusSeconds(other.getRules().getOffset(time).getTotalSeconds())
                            : LocalDateTime.ofInstant(time, ZoneOffset.UTC)
                                .atZone(other)
                                .toInstant());
                  } catch (ArithmeticException e) {
                    return rows.fail(row, OVERFLOW);
                  }
                }),
        inputs);
  }

  static ZoneId zone(String name) {
    ZoneId zone = Timestamps.zoneNamed(name);
    if (zone == null) {
      throw new SegueException(
          "`" + name + "` is not a time zone. Write one such as `Europe/Berlin` or `+02:00`.");
    }
    return zone;
  }
}
