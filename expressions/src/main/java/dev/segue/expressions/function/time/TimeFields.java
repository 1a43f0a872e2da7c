package dev.segue.expressions.function.time;

import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.expressions.kernel.Micros;
import dev.segue.spi.error.Names;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.Primitive;
import java.time.LocalDate;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalField;
import java.time.temporal.WeekFields;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.LongUnaryOperator;

/** {@code extract}: one field of a time or an interval. */
final class TimeFields {
  private static final DecimalType SECONDS = new DecimalType(8, Micros.SCALE);

  /** Each field's name, and then its other spellings. */
  private static final List<String> SPELLINGS =
      List.of(
          "year y years yr yrs",
          "yearofweek",
          "quarter qtr",
          "month mon mons months",
          "week w weeks",
          "day d days",
          "dayofweek dow",
          "dayofweek_iso dow_iso",
          "doy",
          "hour h hours hr hrs",
          "minute m min mins minutes",
          "second s sec seconds secs");

  private TimeFields() {}

  static KernelNode extract(CallSite call) {
    String field = field(call, call.takes(2).constantText(0, "a field's name"));
    if (call.type(1) instanceof IntervalType interval) {
      return ofInterval(call, interval, field);
    }
    return switch (field) {
      case "hour" ->
          part(
              call,
              Primitive.INT,
              call.argument(1, Primitive.TIMESTAMP),
              micros -> Math.floorMod(micros, Micros.PER_DAY) / Micros.PER_HOUR);
      case "minute" ->
          part(
              call,
              Primitive.INT,
              call.argument(1, Primitive.TIMESTAMP),
              micros -> Math.floorMod(micros, Micros.PER_HOUR) / Micros.PER_MINUTE);
      case "second" ->
          part(
              call,
              SECONDS,
              call.argument(1, Primitive.TIMESTAMP),
              micros -> Math.floorMod(micros, Micros.PER_MINUTE));
      default -> ofDate(call, call.argument(1, Primitive.DATE), field);
    };
  }

  /** A field of a call's only argument. */
  static KernelNode ofDate(CallSite call, String field) {
    return ofDate(call, call.takes(1).argument(0, Primitive.DATE), field);
  }

  private static String field(CallSite call, String written) {
    List<String> names = new ArrayList<>();
    for (String line : SPELLINGS) {
      List<String> spellings = List.of(line.split(" "));
      if (spellings.contains(written.toLowerCase(Locale.ROOT))) {
        return spellings.get(0);
      }
      names.add(spellings.get(0));
    }
    throw call.error(Names.unknown("field", written, names).detail());
  }

  private static KernelNode ofDate(CallSite call, KernelNode date, String name) {
    TemporalField field =
        switch (name) {
          case "year" -> ChronoField.YEAR;
          case "yearofweek" -> IsoFields.WEEK_BASED_YEAR;
          case "quarter" -> IsoFields.QUARTER_OF_YEAR;
          case "month" -> ChronoField.MONTH_OF_YEAR;
          case "week" -> IsoFields.WEEK_OF_WEEK_BASED_YEAR;
          case "day" -> ChronoField.DAY_OF_MONTH;
          case "dayofweek" -> WeekFields.SUNDAY_START.dayOfWeek();
          case "dayofweek_iso" -> ChronoField.DAY_OF_WEEK;
          default -> ChronoField.DAY_OF_YEAR;
        };
    return part(call, Primitive.INT, date, days -> LocalDate.ofEpochDay(days).getLong(field));
  }

  private static KernelNode ofInterval(CallSite call, IntervalType type, String field) {
    IntervalType.Unit unit = IntervalType.Unit.named(field);
    if (unit == null || !type.units().contains(unit)) {
      throw call.error(type + " has no field `" + field + "`");
    }
    KernelNode value = call.argument(1);
    return switch (unit) {
      case YEAR, DAY -> part(call, Primitive.INT, value, stored -> stored / unit.length());
      case MONTH ->
          part(call, Primitive.TINYINT, value, months -> months % IntervalType.Unit.YEAR.length());
      case HOUR ->
          part(call, Primitive.TINYINT, value, micros -> micros % Micros.PER_DAY / Micros.PER_HOUR);
      case MINUTE ->
          part(
              call,
              Primitive.TINYINT,
              value,
              micros -> micros % Micros.PER_HOUR / Micros.PER_MINUTE);
      case SECOND -> part(call, SECONDS, value, micros -> micros % Micros.PER_MINUTE);
    };
  }

  private static KernelNode part(
      CallSite call, DataType type, KernelNode value, LongUnaryOperator part) {
    return call.total(
        type,
        rows -> {
          long[] stored = rows.longs(0);
          return rows.eachLong(row -> part.applyAsLong(stored[row]));
        },
        value);
  }
}
