package dev.segue.expressions.accumulator;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.DoubleBuilder;
import dev.segue.spi.vector.LongBuilder;
import dev.segue.spi.vector.Values;
import dev.segue.spi.vector.VectorBuilder;
import dev.segue.spi.vector.WideDecimalBuilder;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** What is made of a sum and its count. */
public enum Total {
  SUM,
  MEAN,
  SUM_OR_NULL,
  MEAN_OR_NULL;

  private static final int SUM_EXTRA_DIGITS = 10;
  private static final int MEAN_EXTRA_PLACES = 4;

  /** Chooses the accumulator for a call's one argument. */
  public AggregateFunction.Choice bind(AggregateSite call) {
    DataType from = call.takes(1, 1).type(0);
    if (from instanceof DecimalType decimal) {
      int places = isSum() ? 0 : MEAN_EXTRA_PLACES;
      int digits = decimal.precision() + (isSum() ? SUM_EXTRA_DIGITS : places);
      DecimalType type =
          new DecimalType(
              Math.min(digits, DecimalType.MAX_PRECISION),
              Math.min(decimal.scale() + places, DecimalType.MAX_PRECISION));
      return new AggregateFunction.Choice(
          type,
          () ->
              decimal.isCompact()
                  ? new LongSum(this, decimal.scale(), type)
                  : new DecimalSum(this, decimal.scale(), type));
    } else if (from instanceof IntervalType interval) {
      DataType type = isSum() ? interval : interval.withAllFields();
      return new AggregateFunction.Choice(type, () -> new LongSum(this, 0, type));
    } else if (from.isIntegral()) {
      DataType type = isSum() ? Primitive.BIGINT : Primitive.DOUBLE;
      return new AggregateFunction.Choice(type, () -> new LongSum(this, 0, type));
    }
    call.takeOnly(Primitive.DOUBLE);
    return new AggregateFunction.Choice(Primitive.DOUBLE, () -> new DoubleSum(this));
  }

  /** The {@link AggregateFunction.Stored} of all totals. */
  public static Accumulator stored(DataType type, String detail) {
    if (type.isFloating()) {
      return new DoubleSum(SUM);
    }
    return Values.isLong(type) ? new LongSum(SUM, 0, type) : new DecimalSum(SUM, 0, type);
  }

  boolean isSum() {
    return this == SUM || this == SUM_OR_NULL;
  }

  /** Appends the result for an exact sum, or throws if it does not fit and cannot be null. */
  void append(BigDecimal sum, long count, VectorBuilder into) {
    DataType type = into.type();
    if (into instanceof DoubleBuilder doubles) {
      doubles.append(sum.doubleValue() / count);
      return;
    }
    int scale = type instanceof DecimalType decimal ? decimal.scale() : 0;
    BigDecimal result =
        isSum() ? sum : sum.divide(BigDecimal.valueOf(count), scale, RoundingMode.HALF_UP);
    // Spark sums intervals in their own type, so its `try_avg` is null where that overflows.
    boolean fits = fits(this == MEAN_OR_NULL && type instanceof IntervalType ? sum : result, type);
    if (!fits && (this == SUM_OR_NULL || this == MEAN_OR_NULL)) {
      into.appendNull();
    } else if (!fits) {
      throw new SegueException(
          "the result `"
              + result.toPlainString()
              + "` overflows "
              + type
              + ". Cast the argument to double, or to a decimal with more whole digits.");
    } else if (into instanceof LongBuilder longs) {
      longs.append(result.unscaledValue().longValue());
    } else {
      ((WideDecimalBuilder) into).append(result);
    }
  }

  private static boolean fits(BigDecimal value, DataType type) {
    return type instanceof DecimalType decimal
        ? value.precision() <= decimal.precision()
        : value.unscaledValue().bitLength()
            < (type instanceof IntervalType interval && interval.countsMonths()
                ? Integer.SIZE
                : Long.SIZE);
  }
}
