package dev.segue.expressions.function.time;

import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.spi.error.Names;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Values;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalUnit;
import java.util.List;
import java.util.Locale;

/** Counts in a unit of time. */
final class TimeUnits {
  private static final List<String> NAMES =
      List.of(
          "microsecond",
          "millisecond",
          "second",
          "minute",
          "hour",
          "day",
          "dayofyear",
          "week",
          "month",
          "quarter",
          "year");

  private TimeUnits() {}

  static LocalDateTime local(long micros) {
    return LocalDateTime.ofInstant(Values.instant(micros), ZoneOffset.UTC);
  }

  static KernelNode add(CallSite call) {
    TemporalUnit unit = unit(call.takes(3));
    DataType type = timestampType(call, 2);
    return call.exact(
        type,
        (rows, row) -> Values.micros(local(rows.longs(1)[row]).plus(rows.longs(0)[row], unit)),
        call.argument(1, Primitive.BIGINT),
        call.argument(2, type));
  }

  static KernelNode between(CallSite call) {
    TemporalUnit unit = unit(call.takes(3));
    return call.exact(
        Primitive.BIGINT,
        (rows, row) -> unit.between(local(rows.longs(0)[row]), local(rows.longs(1)[row])),
        call.argument(1, Primitive.TIMESTAMP),
        call.argument(2, Primitive.TIMESTAMP));
  }

  static KernelNode bucket(CallSite call) {
    if (!(call.takes(2, 3).type(0) instanceof IntervalType size)) {
      throw call.misfit(0, "an interval");
    }
    DataType type = timestampType(call, 1);
    return call.exact(
        type,
        (rows, row) -> {
          long length = rows.longs(0)[row];
          long time = rows.longs(1)[row];
          long origin = rows.longs(2)[row];
          if (length <= 0) {
            return rows.fail(row, "the size must be positive");
          }
          return size.countsMonths()
              ? bucketOfMonths(length, local(time), local(origin))
              : Math.subtractExact(time, Math.floorMod(Math.subtractExact(time, origin), length));
        },
        call.argument(0),
        call.argument(1, type),
        call.argumentOr(2, type, Values.box(type, 0)));
  }

  private static long bucketOfMonths(long length, LocalDateTime time, LocalDateTime origin) {
    long months =
        time.getLong(ChronoField.PROLEPTIC_MONTH) - origin.getLong(ChronoField.PROLEPTIC_MONTH);
    long whole = months - Math.floorMod(months, length);
    return Values.micros(
        origin.plusMonths(origin.plusMonths(whole).isAfter(time) ? whole - length : whole));
  }

  private static DataType timestampType(CallSite call, int index) {
    return call.type(index).isTimestamp() ? call.type(index) : Primitive.TIMESTAMP;
  }

  private static TemporalUnit unit(CallSite call) {
    String name = call.constantText(0, "a unit");
    return switch (name.toLowerCase(Locale.ROOT)) {
      case "microsecond" -> ChronoUnit.MICROS;
      case "millisecond" -> ChronoUnit.MILLIS;
      case "second" -> ChronoUnit.SECONDS;
      case "minute" -> ChronoUnit.MINUTES;
      case "hour" -> ChronoUnit.HOURS;
      case "day", "dayofyear" -> ChronoUnit.DAYS;
      case "week" -> ChronoUnit.WEEKS;
      case "month" -> ChronoUnit.MONTHS;
      case "quarter" -> IsoFields.QUARTER_YEARS;
      case "year" -> ChronoUnit.YEARS;
      default -> throw call.error(Names.unknown("unit", name, NAMES).detail());
    };
  }
}
