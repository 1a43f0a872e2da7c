package dev.segue.expressions.function.time;

import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.function.CompiledArgument;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.expressions.kernel.Micros;
import dev.segue.spi.type.Primitive;
import java.time.LocalDate;
import java.util.Locale;
import java.util.Optional;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** {@code date_trunc} and {@code trunc}. */
final class DateTruncation {
  private static final long FIRST_MONDAY = 4 * Micros.PER_DAY;

  private DateTruncation() {}

  static KernelNode bind(CallSite call) {
    KernelNode[] inputs = call.arguments(Primitive.STRING, Primitive.TIMESTAMP);
    CompiledArgument<Optional<LongUnaryOperator>> unit =
        new CompiledArgument<>(call, inputs[0], name -> Optional.ofNullable(named(name)));
    return call.partial(
        Primitive.TIMESTAMP,
        rows -> {
          long[] micros = rows.longs(1);
          return rows.eachLong(
              row -> {
                Optional<LongUnaryOperator> truncate = unit.at(rows.bytes(0), row);
                long start =
                    truncate.isPresent()
                        ? truncate.get().applyAsLong(micros[row])
                        : rows.setNull(row);
                return start > micros[row]
                    ? rows.fail(row, "the result overflows timestamp")
                    : start;
              });
        },
        inputs);
  }

  static KernelNode bindDate(CallSite call) {
    KernelNode[] inputs = call.arguments(Primitive.DATE, Primitive.STRING);
    CompiledArgument<Optional<LongUnaryOperator>> unit =
        new CompiledArgument<>(call, inputs[1], name -> Optional.ofNullable(ofDates(name)));
    return call.exact(
        Primitive.DATE,
        (rows, row) -> {
          Optional<LongUnaryOperator> truncate = unit.at(rows.bytes(1), row);
          return truncate.isEmpty()
              ? rows.setNull(row)
              : truncate.get().applyAsLong(Math.multiplyExact(rows.longs(0)[row], Micros.PER_DAY))
                  / Micros.PER_DAY;
        },
        inputs);
  }

  private static @Nullable LongUnaryOperator named(String unit) {
    return switch (unit.toLowerCase(Locale.ROOT)) {
      case "microsecond" -> fixed(1, 0);
      case "millisecond" -> fixed(Micros.PER_MILLISECOND, 0);
      case "second" -> fixed(Micros.PER_SECOND, 0);
      case "minute" -> fixed(Micros.PER_MINUTE, 0);
      case "hour" -> fixed(Micros.PER_HOUR, 0);
      case "day", "dd" -> fixed(Micros.PER_DAY, 0);
      default -> ofDates(unit);
    };
  }

  private static @Nullable LongUnaryOperator ofDates(String unit) {
    return switch (unit.toLowerCase(Locale.ROOT)) {
      case "week" -> fixed(7 * Micros.PER_DAY, FIRST_MONDAY);
      case "month", "mon", "mm" -> months(1);
      case "quarter" -> months(3);
      case "year", "yyyy", "yy" -> months(12);
      default -> null;
    };
  }

  private static LongUnaryOperator fixed(long length, long origin) {
    return micros -> micros - Math.floorMod(micros - origin, length);
  }

  private static LongUnaryOperator months(int count) {
    return micros -> {
      LocalDate date = LocalDate.ofEpochDay(Math.floorDiv(micros, Micros.PER_DAY));
      return LocalDate.of(date.getYear(), (date.getMonthValue() - 1) / count * count + 1, 1)
              .toEpochDay()
          * Micros.PER_DAY;
    };
  }
}
