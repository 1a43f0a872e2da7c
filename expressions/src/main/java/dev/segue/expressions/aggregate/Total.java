package dev.segue.expressions.aggregate;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.vector.DoubleBuilder;
import dev.segue.spi.vector.LongBuilder;
import dev.segue.spi.vector.VectorBuilder;
import dev.segue.spi.vector.WideDecimalBuilder;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** What is made of a sum and its count. */
enum Total {
  SUM,
  MEAN;

  /** Appends the result for an exact sum, or throws if it does not fit. */
  void append(BigDecimal sum, long count, VectorBuilder into) {
    DataType type = into.type();
    if (into instanceof DoubleBuilder doubles) {
      doubles.append(sum.doubleValue() / count);
      return;
    }
    int scale = type instanceof DecimalType decimal ? decimal.scale() : 0;
    BigDecimal result =
        this == SUM ? sum : sum.divide(BigDecimal.valueOf(count), scale, RoundingMode.HALF_UP);
    if (type instanceof DecimalType decimal
        ? result.precision() > decimal.precision()
        : result.unscaledValue().bitLength()
            >= (type instanceof IntervalType interval && interval.countsMonths()
                ? Integer.SIZE
                : Long.SIZE)) {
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
}
