package dev.segue.expressions.function.number;

import dev.segue.expressions.cast.NumberCasts;
import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.kernel.Constant;
import dev.segue.expressions.kernel.Decimals;
import dev.segue.expressions.kernel.KernelCall;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.spi.text.Numbers;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Vector;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Rounds numbers by their decimal digits, as they are printed. */
final class Rounding {
  /** No double has a digit further than this from its point. */
  private static final int MOST_PLACES = 400;

  /** Below this, scaling a double errs by far less than {@link #SAFE_DISTANCE}. */
  private static final double SAFE_MAGNITUDE = 1e11;

  private static final double SAFE_DISTANCE = 0.499;
  private static final DecimalType FOR_FLOAT = new DecimalType(14, 7);
  private static final DecimalType FOR_DOUBLE = new DecimalType(30, 15);

  private Rounding() {}

  /** {@code round} and {@code bround}. */
  static KernelNode toNearest(CallSite call, RoundingMode mode) {
    KernelNode value = number(call);
    if (value.type() instanceof DecimalType) {
      return ofDecimal(call, value, mode);
    }
    KernelNode places = call.argumentOr(1, Primitive.INT, 0);
    if (value.type().isFloating()) {
      return call.total(
          value.type(),
          rows -> rows.eachDouble(row -> round(rows.doubles(0)[row], places(rows, row), mode)),
          value,
          places);
    }
    String overflow = "the result overflows " + value.type();
    return call.partial(
        value.type(),
        rows -> {
          Vector rounded =
              rows.eachLong(
                  row ->
                      places(rows, row) >= 0
                          ? rows.longs(0)[row]
                          : NumberCasts.truncate(
                              rows,
                              row,
                              rows.decimal(0, row).setScale(places(rows, row), mode),
                              overflow));
          return NumberCasts.narrow(rows, rounded, overflow);
        },
        value,
        places);
  }

  /** {@code floor} and {@code ceil}. */
  static KernelNode directed(CallSite call, RoundingMode mode) {
    KernelNode value = number(call);
    DataType type = value.type();
    if (call.size() == 2 || Decimals.scaleOf(type) > 0) {
      DataType exact =
          type == Primitive.FLOAT
              ? FOR_FLOAT
              : type == Primitive.DOUBLE ? FOR_DOUBLE : DecimalType.holding(type);
      return ofDecimal(call, call.cast(value, exact), mode);
    } else if (!type.isFloating()) {
      return type.isIntegral() ? call.cast(value, Primitive.BIGINT) : value;
    }
    return call.partial(
        Primitive.BIGINT,
        rows -> {
          double[] values = rows.doubles(0);
          return rows.eachLong(
              row ->
                  Double.isNaN(values[row])
                      ? 0
                      : NumberCasts.truncate(
                          rows,
                          row,
                          mode == RoundingMode.FLOOR
                              ? Math.floor(values[row])
                              : Math.ceil(values[row]),
                          "the result overflows bigint"));
        },
        value);
  }

  private static KernelNode number(CallSite call) {
    return call.takes(1, 2).type(0).isNumeric()
        ? call.argument(0)
        : call.argument(0, Primitive.DOUBLE);
  }

  private static int places(KernelCall rows, int row) {
    return (int) Math.max(-MOST_PLACES, Math.min(MOST_PLACES, rows.longs(1)[row]));
  }

  private static double round(double value, int places, RoundingMode mode) {
    if (places >= 0 && places <= DecimalType.MAX_COMPACT_PRECISION) {
      double factor = (double) Numbers.powerOfTen(places);
      double scaled = value * factor;
      double nearest = Math.rint(scaled);
      if (Math.abs(scaled) < SAFE_MAGNITUDE && Math.abs(scaled - nearest) < SAFE_DISTANCE) {
        return nearest / factor + 0.0;
      }
    }
    return Double.isFinite(value)
        ? BigDecimal.valueOf(value).setScale(places, mode).doubleValue()
        : value;
  }

  private static KernelNode ofDecimal(CallSite call, KernelNode value, RoundingMode mode) {
    DecimalType from = (DecimalType) value.type();
    Integer given =
        call.size() == 1 ? Integer.valueOf(0) : (Integer) call.constant(1, Primitive.INT);
    int places = given == null ? 0 : Math.max(-MOST_PLACES, Math.min(from.scale(), given));
    int scale = Math.max(0, places);
    int wholeDigits = Math.max(Decimals.wholeDigits(from), -places) + 1;
    DecimalType type =
        new DecimalType(Math.min(DecimalType.MAX_PRECISION, wholeDigits + scale), scale);
    if (given == null) {
      return Constant.of(type, null);
    }
    String overflow = "the result overflows " + type;
    return call.partial(
        type,
        rows -> rows.eachDecimal(overflow, row -> rows.decimal(0, row).setScale(places, mode)),
        value);
  }
}
