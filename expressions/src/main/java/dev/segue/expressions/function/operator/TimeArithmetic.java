package dev.segue.expressions.function.operator;

import dev.segue.expressions.cast.Coercion;
import dev.segue.expressions.cast.NumberCasts;
import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.kernel.Constant;
import dev.segue.expressions.kernel.KernelCall;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Values;
import dev.segue.spi.vector.Vector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Arithmetic in which a date, a timestamp or an interval takes part. */
final class TimeArithmetic {
  private TimeArithmetic() {}

  static boolean isTemporal(DataType type) {
    return Coercion.isTime(type) || type instanceof IntervalType;
  }

  static KernelNode bind(CallSite call, Arithmetic operator) {
    KernelNode left = call.argument(0);
    KernelNode right = call.argument(1);
    KernelNode bound = bind(call, operator, left, right);
    if (bound == null && (operator == Arithmetic.ADD || operator == Arithmetic.MULTIPLY)) {
      bound = bind(call, operator, right, left);
    }
    if (bound == null) {
      throw call.error(
          "`"
              + call.name()
              + "` does not apply to "
              + left.type()
              + " and "
              + right.type()
              + ". To move a time, add an interval, such as `interval 5 minutes`.");
    }
    return bound;
  }

  private static @Nullable KernelNode bind(
      CallSite call, Arithmetic operator, KernelNode left, KernelNode right) {
    DataType a = left.type();
    DataType b = right.type();
    if (operator != Arithmetic.ADD && operator != Arithmetic.SUBTRACT) {
      return a instanceof IntervalType interval
          ? scale(call, operator, interval, left, right)
          : null;
    } else if (b instanceof IntervalType interval) {
      return shift(call, operator, left, interval, right);
    } else if (a == Primitive.DATE && b.isIntegral()) {
      return operator.onLongs(call, a, left, right);
    } else if (b == Primitive.VOID && (operator == Arithmetic.ADD || a instanceof IntervalType)) {
      return Constant.of(a, null);
    } else if (operator == Arithmetic.SUBTRACT
        && Coercion.isImplicit(a, Primitive.TIMESTAMP)
        && Coercion.isImplicit(b, Primitive.TIMESTAMP)) {
      DataType common = call.common(a, b);
      return operator.onLongs(
          call,
          common == Primitive.DATE ? IntervalType.DAY : IntervalType.DAY_TO_SECOND,
          call.cast(call.cast(left, common), Primitive.TIMESTAMP),
          call.cast(call.cast(right, common), Primitive.TIMESTAMP));
    }
    return null;
  }

  private static @Nullable KernelNode shift(
      CallSite call, Arithmetic operator, KernelNode time, IntervalType type, KernelNode interval) {
    DataType from = time.type();
    if (from instanceof IntervalType other) {
      return other
          .span(type)
          .map(both -> operator.onLongs(call, both, time, interval))
          .orElse(null);
    } else if (!Coercion.isImplicit(from, Primitive.TIMESTAMP)) {
      return null;
    }
    DataType timestamp = from.isTimestamp() ? from : Primitive.TIMESTAMP;
    KernelNode start = call.cast(time, timestamp);
    KernelNode moved =
        type.countsMonths()
            ? call.partial(timestamp, rows -> addMonths(rows, operator), start, interval)
            : operator.onLongs(call, timestamp, start, interval);
    boolean keepsType =
        from == Primitive.STRING
            || (from == Primitive.DATE && (type.countsMonths() || type.equals(IntervalType.DAY)));
    return keepsType ? call.cast(moved, from) : moved;
  }

  private static Vector addMonths(KernelCall rows, Arithmetic operator) {
    long sign = operator == Arithmetic.ADD ? 1 : -1;
    return rows.eachLong(
        row -> {
          try {
            return Values.micros(
                Values.instant(rows.longs(0)[row])
                    .atOffset(ZoneOffset.UTC)
                    .plusMonths(sign * rows.longs(1)[row])
                    .toInstant());
          } catch (ArithmeticException | DateTimeException e) {
            return rows.fail(row, operator.overflow(rows.type()));
          }
        });
  }

  /** An interval multiplied or divided. */
  private static @Nullable KernelNode scale(
      CallSite call,
      Arithmetic operator,
      IntervalType type,
      KernelNode interval,
      KernelNode factor) {
    DataType by = factor.type();
    if (Coercion.areAlike(type, by)) {
      return operator == Arithmetic.DIVIDE
          ? ratio(call)
          : operator == Arithmetic.WHOLE_DIVIDE
              ? operator.onLongs(call, Primitive.BIGINT, interval, factor)
              : null;
    } else if (!Coercion.isImplicit(by, Primitive.DOUBLE)
        || (operator != Arithmetic.MULTIPLY && operator != Arithmetic.DIVIDE)) {
      return null;
    }
    IntervalType result = type.withAllFields();
    if (operator == Arithmetic.MULTIPLY && by.isIntegral()) {
      return operator.onLongs(call, result, interval, factor);
    }
    boolean exact = by.isNumeric() && !by.isFloating();
    String overflow = operator.overflow(result);
    return call.partial(
        result,
        rows ->
            NumberCasts.narrow(
                rows,
                rows.eachLong(
                    row ->
                        exact
                            ? scaleExactly(rows, row, operator, overflow)
                            : scaleByDouble(rows, row, operator, overflow)),
                overflow),
        interval,
        exact ? factor : call.cast(factor, Primitive.DOUBLE));
  }

  private static long scaleExactly(KernelCall rows, int row, Arithmetic operator, String overflow) {
    BigDecimal length = BigDecimal.valueOf(rows.longs(0)[row]);
    BigDecimal by = rows.decimal(1, row);
    if (operator == Arithmetic.DIVIDE && by.signum() == 0) {
      return operator.failOnZero(rows, row);
    }
    return NumberCasts.truncate(
        rows,
        row,
        operator == Arithmetic.DIVIDE
            ? length.divide(by, 0, RoundingMode.HALF_UP)
            : length.multiply(by).setScale(0, RoundingMode.HALF_UP),
        overflow);
  }

  private static long scaleByDouble(
      KernelCall rows, int row, Arithmetic operator, String overflow) {
    double by = rows.doubles(1)[row];
    if (operator == Arithmetic.DIVIDE && by == 0) {
      return operator.failOnZero(rows, row);
    }
    double length =
        operator == Arithmetic.DIVIDE ? rows.longs(0)[row] / by : rows.longs(0)[row] * by;
    return NumberCasts.truncate(rows, row, length + Math.copySign(0.5, length), overflow);
  }

  private static KernelNode ratio(CallSite call) {
    return call.partial(
        Primitive.DOUBLE,
        rows ->
            rows.eachDouble(
                row ->
                    rows.longs(1)[row] == 0
                        ? (double) Arithmetic.DIVIDE.failOnZero(rows, row)
                        : rows.longs(0)[row] / (double) rows.longs(1)[row]),
        call.argument(0),
        call.argument(1));
  }
}
