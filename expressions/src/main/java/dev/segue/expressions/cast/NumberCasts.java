package dev.segue.expressions.cast;

import dev.segue.expressions.kernel.Decimals;
import dev.segue.expressions.kernel.KernelCall;
import dev.segue.expressions.kernel.Micros;
import dev.segue.spi.text.Numbers;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Values;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.WideDecimalVector;
import java.math.BigDecimal;
import java.math.BigInteger;

/** Casts among numbers, booleans and times. As a number, a timestamp counts seconds. */
public final class NumberCasts {
  /** Every long up to this is exactly a double. */
  private static final long EXACT_IN_DOUBLE = 1L << 53;

  private NumberCasts() {}

  static Vector convert(KernelCall rows) {
    DataType from = rows.argument(0).type();
    DataType to = rows.type();
    if (to.isFloating()) {
      return toFloating(rows, from);
    } else if (from.isTimestamp() && to.isTimestamp()) {
      return rows.result(rows.longs(0));
    } else if (to == Primitive.DATE) {
      long[] micros = rows.longs(0);
      return rows.eachLong(row -> Math.floorDiv(micros[row], Micros.PER_DAY));
    } else if (to == Primitive.BOOLEAN) {
      return rows.eachBoolean(
          row ->
              from.isFloating() ? rows.doubles(0)[row] != 0 : rows.decimal(0, row).signum() != 0);
    }
    String overflow = Casts.problem(rows, "it overflows");
    if (to instanceof DecimalType decimal) {
      return toDecimal(rows, from, decimal, overflow);
    }
    return to.isTimestamp() ? toMicros(rows, from, overflow) : toIntegral(rows, from, overflow);
  }

  private static int scaleOf(DataType type) {
    return type.isTimestamp() ? Micros.SCALE : Decimals.scaleOf(type);
  }

  private static Vector toFloating(KernelCall rows, DataType from) {
    boolean single = rows.type() == Primitive.FLOAT;
    if (from.isFloating()) {
      double[] values = rows.doubles(0);
      return single ? rows.eachDouble(row -> values[row]) : rows.result(values);
    } else if (!Values.isLong(from) || (single && !from.isTimestamp())) {
      return rows.eachDouble(
          row -> single ? rows.decimal(0, row).floatValue() : rows.decimal(0, row).doubleValue());
    }
    long[] values = rows.longs(0);
    if (scaleOf(from) == 0) {
      double[] converted = new double[rows.size()];
      for (int row = 0; row < converted.length; row++) {
        converted[row] = (double) values[row];
      }
      return rows.result(converted);
    }
    double divisor = (double) Numbers.powerOfTen(scaleOf(from));
    return rows.eachDouble(
        row ->
            from.isTimestamp() || Math.abs(values[row]) < EXACT_IN_DOUBLE
                ? values[row] / divisor
                : rows.decimal(0, row).doubleValue());
  }

  private static Vector toIntegral(KernelCall rows, DataType from, String overflow) {
    if (from.isFloating()) {
      double[] values = rows.doubles(0);
      return narrow(
          rows, rows.eachLong(row -> truncate(rows, row, values[row], overflow)), overflow);
    } else if (!Values.isLong(from)) {
      return narrow(
          rows,
          rows.eachLong(row -> truncate(rows, row, rows.decimal(0, row), overflow)),
          overflow);
    }
    long[] values = rows.longs(0);
    long divisor = Numbers.powerOfTen(scaleOf(from));
    return narrow(
        rows,
        divisor == 1
            ? rows.argument(0)
            : rows.eachLong(
                row ->
                    from == Primitive.TIMESTAMP
                        ? Math.floorDiv(values[row], divisor)
                        : values[row] / divisor),
        overflow);
  }

  public static Vector narrow(KernelCall rows, Vector whole, String overflow) {
    return checked(rows, ((LongVector) whole).values(), overflow);
  }

  /** The result, once each value is known to fit its type. */
  public static Vector checked(KernelCall rows, long[] values, String overflow) {
    DataType type = rows.type();
    int spareBits =
        type == Primitive.TINYINT
            ? 56
            : type == Primitive.SMALLINT
                ? 48
                : type == Primitive.INT
                        || type == Primitive.DATE
                        || (type instanceof IntervalType interval && interval.countsMonths())
                    ? 32
                    : 0;
    int size = spareBits == 0 ? 0 : rows.size();
    for (int row = 0; row < size; row++) {
      if (values[row] << spareBits >> spareBits != values[row]) {
        rows.fail(row, overflow);
      }
    }
    return rows.result(values);
  }

  public static long truncate(KernelCall rows, int row, double value, String overflow) {
    return Math.abs(value) <= 0x1p63 ? (long) value : rows.fail(row, overflow);
  }

  public static long truncate(KernelCall rows, int row, BigDecimal value, String overflow) {
    BigInteger whole = value.toBigInteger();
    return whole.bitLength() < Long.SIZE ? whole.longValue() : rows.fail(row, overflow);
  }

  private static Vector toMicros(KernelCall rows, DataType from, String overflow) {
    if (from.isFloating()) {
      double[] seconds = rows.doubles(0);
      return rows.eachLong(row -> truncate(rows, row, seconds[row] * Micros.PER_SECOND, overflow));
    } else if (from instanceof DecimalType) {
      return rows.eachLong(
          row -> truncate(rows, row, rows.decimal(0, row).movePointRight(Micros.SCALE), overflow));
    }
    return Micros.times(
        rows, from == Primitive.DATE ? Micros.PER_DAY : Micros.PER_SECOND, overflow);
  }

  private static Vector toDecimal(KernelCall rows, DataType from, DecimalType to, String overflow) {
    if (from.isFloating()) {
      double[] values = rows.doubles(0);
      return rows.eachDecimal(
          overflow,
          row ->
              Double.isFinite(values[row])
                  ? BigDecimal.valueOf(values[row])
                  : BigDecimal.valueOf(rows.setNull(row)));
    }
    long[] small =
        to.isCompact() || from.isTimestamp()
            ? null
            : Decimals.unscaled(rows.argument(0), to.scale());
    if (small != null) {
      return new WideDecimalVector(to, rows.size(), small, rows.nulls());
    } else if (!Values.isLong(from)) {
      return rows.eachDecimal(overflow, row -> rows.decimal(0, row));
    }
    long[] values = rows.longs(0);
    int scale = scaleOf(from);
    if (!to.isCompact()) {
      return rows.eachDecimal(overflow, row -> BigDecimal.valueOf(values[row], scale));
    }
    long factor = Numbers.powerOfTen(Math.abs(to.scale() - scale));
    long bound = Numbers.powerOfTen(to.precision() - Math.max(0, to.scale() - scale));
    long[] converted = new long[rows.size()];
    for (int row = 0; row < converted.length; row++) {
      long value =
          to.scale() < scale
              ? values[row] / factor + values[row] % factor * 2 / factor
              : values[row];
      converted[row] =
          value >= bound || value <= -bound
              ? rows.fail(row, overflow)
              : to.scale() > scale ? value * factor : value;
    }
    return rows.result(converted);
  }
}
