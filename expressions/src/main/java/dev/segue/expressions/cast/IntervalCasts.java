package dev.segue.expressions.cast;

import dev.segue.expressions.kernel.KernelCall;
import dev.segue.expressions.kernel.Micros;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.vector.Vector;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Casts between intervals and exact numbers. As a number, an interval counts its last field. */
final class IntervalCasts {
  private IntervalCasts() {}

  static Vector convert(KernelCall rows) {
    DataType from = rows.argument(0).type();
    if (!(rows.type() instanceof IntervalType to)) {
      return toNumber(rows, (IntervalType) from);
    }
    if (from instanceof IntervalType) {
      long[] stored = rows.longs(0);
      long resolution = to.resolution();
      return resolution == 1
          ? rows.result(stored)
          : rows.eachLong(row -> stored[row] - stored[row] % resolution);
    }
    return fromNumber(rows, to);
  }

  private static Vector toNumber(KernelCall rows, IntervalType from) {
    long[] stored = rows.longs(0);
    long unit = from.end().length();
    String overflow = Casts.problem(rows, "it overflows");
    if (rows.type() instanceof DecimalType) {
      return rows.eachDecimal(
          overflow,
          row ->
              from.end() == IntervalType.Unit.SECOND
                  ? BigDecimal.valueOf(stored[row], Micros.SCALE)
                  : BigDecimal.valueOf(stored[row] / unit));
    }
    return NumberCasts.narrow(rows, rows.eachLong(row -> stored[row] / unit), overflow);
  }

  private static Vector fromNumber(KernelCall rows, IntervalType to) {
    String overflow = Casts.problem(rows, "it overflows");
    if (rows.argument(0).type().isIntegral()) {
      return NumberCasts.narrow(rows, Micros.times(rows, to.end().length(), overflow), overflow);
    }
    BigDecimal unit = BigDecimal.valueOf(to.end().length());
    Vector converted =
        rows.eachLong(
            row -> {
              long stored =
                  NumberCasts.truncate(
                      rows,
                      row,
                      rows.decimal(0, row).multiply(unit).setScale(0, RoundingMode.HALF_UP),
                      overflow);
              return stored - stored % to.resolution();
            });
    return NumberCasts.narrow(rows, converted, overflow);
  }
}
