package dev.segue.expressions.function.operator;

import dev.segue.expressions.cast.Coercion;
import dev.segue.expressions.cast.NumberCasts;
import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.kernel.Decimals;
import dev.segue.expressions.kernel.KernelCall;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.WideDecimalVector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** The operators on two numbers. Overflow and division by zero fail. */
public enum Arithmetic {
  ADD("try_add"),
  SUBTRACT("try_subtract"),
  MULTIPLY("try_multiply"),
  DIVIDE("try_divide"),
  WHOLE_DIVIDE("try_divide"),
  REMAINDER("try_mod"),
  POSITIVE_REMAINDER("try_mod");

  private final String lenientForm;

  Arithmetic(String lenientForm) {
    this.lenientForm = lenientForm;
  }

  public KernelNode bind(CallSite call) {
    KernelNode left = call.takes(2).argument(0);
    KernelNode right = call.argument(1);
    if (TimeArithmetic.isTemporal(left.type()) || TimeArithmetic.isTemporal(right.type())) {
      return TimeArithmetic.bind(call, this);
    }
    for (int i = 0; i < 2; i++) {
      if (!Coercion.isImplicit(call.type(i), Primitive.DOUBLE)) {
        throw call.misfit(i, "a number");
      }
    }
    DataType common = call.common(left.type(), right.type());
    if (common instanceof DecimalType) {
      return bindDecimals(
          call,
          left.type() == Primitive.VOID ? call.cast(left, common) : left,
          right.type() == Primitive.VOID ? call.cast(right, common) : right);
    } else if (this == WHOLE_DIVIDE && common.isFloating()) {
      throw call.error(
          "`div` takes whole numbers or decimals. Use `/`, or cast the " + common + ".");
    }
    DataType type =
        this == WHOLE_DIVIDE
            ? Primitive.BIGINT
            : this == DIVIDE || !common.isNumeric() ? Primitive.DOUBLE : common;
    KernelNode a =
        call.cast(left.type() == Primitive.STRING ? call.cast(left, common) : left, type);
    KernelNode b =
        call.cast(right.type() == Primitive.STRING ? call.cast(right, common) : right, type);
    if (type.isIntegral()) {
      return onLongs(call, type, a, b);
    }
    return divides()
        ? call.partial(type, this::divideDoubles, a, b)
        : call.total(type, this::combineDoubles, a, b);
  }

  /** The operator on two values as they are stored. */
  public KernelNode onLongs(CallSite call, DataType type, KernelNode a, KernelNode b) {
    String overflow = overflow(type);
    return call.partial(
        type, rows -> NumberCasts.checked(rows, longs(rows, overflow), overflow), a, b);
  }

  String overflow(DataType type) {
    return KernelCall.advise("the result overflows " + type, lenientForm);
  }

  long failOnZero(KernelCall rows, int row) {
    return rows.isNull(row)
        ? 0
        : rows.fail(row, KernelCall.advise("division by zero", lenientForm));
  }

  private boolean divides() {
    return compareTo(DIVIDE) >= 0;
  }

  private long[] longs(KernelCall rows, String overflow) {
    long[] a = rows.longs(0);
    long[] b = rows.longs(1);
    long[] out = new long[rows.size()];
    switch (this) {
      case ADD -> {
        for (int i = 0; i < out.length; i++) {
          long sum = a[i] + b[i];
          out[i] = ((a[i] ^ sum) & (b[i] ^ sum)) < 0 ? rows.fail(i, overflow) : sum;
        }
      }
      case SUBTRACT -> {
        for (int i = 0; i < out.length; i++) {
          long difference = a[i] - b[i];
          out[i] = ((a[i] ^ b[i]) & (a[i] ^ difference)) < 0 ? rows.fail(i, overflow) : difference;
        }
      }
      case MULTIPLY -> {
        for (int i = 0; i < out.length; i++) {
          long product = a[i] * b[i];
          out[i] =
              Math.multiplyHigh(a[i], b[i]) != product >> 63 ? rows.fail(i, overflow) : product;
        }
      }
      case DIVIDE, WHOLE_DIVIDE -> {
        for (int i = 0; i < out.length; i++) {
          out[i] =
              b[i] == 0
                  ? failOnZero(rows, i)
                  : a[i] == Long.MIN_VALUE && b[i] == -1 ? rows.fail(i, overflow) : a[i] / b[i];
        }
      }
      case REMAINDER, POSITIVE_REMAINDER -> {
        for (int i = 0; i < out.length; i++) {
          long rest = b[i] == 0 ? failOnZero(rows, i) : a[i] % b[i];
          out[i] = this == POSITIVE_REMAINDER && rest < 0 ? (rest + b[i]) % b[i] : rest;
        }
      }
    }
    return out;
  }

  private Vector combineDoubles(KernelCall rows) {
    double[] a = rows.doubles(0);
    double[] b = rows.doubles(1);
    double[] out = new double[rows.size()];
    if (this == MULTIPLY) {
      for (int i = 0; i < out.length; i++) {
        out[i] = a[i] * b[i];
      }
    } else {
      double sign = this == ADD ? 1 : -1;
      for (int i = 0; i < out.length; i++) {
        out[i] = a[i] + sign * b[i];
      }
    }
    return floating(rows, out);
  }

  private Vector divideDoubles(KernelCall rows) {
    double[] a = rows.doubles(0);
    double[] b = rows.doubles(1);
    double[] out = new double[rows.size()];
    for (int i = 0; i < out.length; i++) {
      if (b[i] == 0) {
        failOnZero(rows, i);
      } else if (this == DIVIDE) {
        out[i] = a[i] / b[i];
      } else {
        double rest = a[i] % b[i];
        out[i] = this == POSITIVE_REMAINDER && rest < 0 ? (rest + b[i]) % b[i] : rest;
      }
    }
    return floating(rows, out);
  }

  private static Vector floating(KernelCall rows, double[] values) {
    return rows.type() == Primitive.FLOAT
        ? rows.eachDouble(row -> values[row])
        : rows.result(values);
  }

  private KernelNode bindDecimals(CallSite call, KernelNode left, KernelNode right) {
    DecimalType a = DecimalType.holding(Decimals.typeBeside(left, right.type()));
    DecimalType b = DecimalType.holding(Decimals.typeBeside(right, left.type()));
    if (this == WHOLE_DIVIDE) {
      String overflow = overflow(Primitive.BIGINT);
      return call.partial(
          Primitive.BIGINT,
          rows ->
              rows.eachLong(row -> NumberCasts.truncate(rows, row, decimal(rows, row), overflow)),
          left,
          right);
    }
    DecimalType type =
        switch (this) {
          case ADD, SUBTRACT -> Decimals.sum(a, b);
          case MULTIPLY -> Decimals.product(a, b);
          case DIVIDE -> Decimals.quotient(a, b);
          default -> Decimals.remainder(a, b);
        };
    if (type.isCompact() && !divides()) {
      return this == MULTIPLY
          ? onLongs(call, type, left, right)
          : onLongs(call, type, call.cast(left, type), call.cast(right, type));
    }
    String overflow = overflow(type);
    return call.partial(
        type,
        rows -> {
          long[] small = divides() ? null : unscaledResults(rows);
          return small != null
              ? new WideDecimalVector(type, rows.size(), small, rows.nulls())
              : rows.eachDecimal(overflow, row -> decimal(rows, row));
        },
        left,
        right);
  }

  /** Wide decimals computed as longs; null if one needs rounding, or does not fit. */
  private long @Nullable [] unscaledResults(KernelCall rows) {
    int scale = Decimals.scaleOf(rows.type());
    int rightScale = this == MULTIPLY ? Decimals.scaleOf(rows.argument(1).type()) : scale;
    long[] a = Decimals.unscaled(rows.argument(0), this == MULTIPLY ? scale - rightScale : scale);
    long[] b = Decimals.unscaled(rows.argument(1), rightScale);
    if (a == null || b == null) {
      return null;
    }
    long[] out = new long[rows.size()];
    try {
      for (int i = 0; i < out.length; i++) {
        out[i] =
            this == MULTIPLY
                ? Math.multiplyExact(a[i], b[i])
                : this == ADD ? Math.addExact(a[i], b[i]) : Math.subtractExact(a[i], b[i]);
      }
    } catch (ArithmeticException tooLarge) {
      return null;
    }
    return out;
  }

  private BigDecimal decimal(KernelCall rows, int row) {
    BigDecimal a = rows.decimal(0, row);
    BigDecimal b = rows.decimal(1, row);
    if (divides() && b.signum() == 0) {
      return BigDecimal.valueOf(failOnZero(rows, row));
    }
    return switch (this) {
      case ADD -> a.add(b);
      case SUBTRACT -> a.subtract(b);
      case MULTIPLY -> a.multiply(b);
      case DIVIDE -> a.divide(b, Decimals.scaleOf(rows.type()), RoundingMode.HALF_UP);
      case WHOLE_DIVIDE -> a.divide(b, 0, RoundingMode.DOWN);
      case REMAINDER -> a.remainder(b);
      case POSITIVE_REMAINDER ->
          a.signum() < 0 ? a.remainder(b).add(b).remainder(b) : a.remainder(b);
    };
  }
}
