package dev.segue.expressions.function.operator;

import dev.segue.expressions.cast.NumberCasts;
import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.kernel.KernelCall;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Values;
import dev.segue.spi.vector.Vector;

/** Negation and absolute values, which keep their operand's type. */
public final class Signs {
  private enum Change {
    NEGATE,
    ABSOLUTE
  }

  private Signs() {}

  /** A call's only argument, as a number or an interval. */
  public static KernelNode operand(CallSite call) {
    DataType type = call.takes(1).type(0);
    return type.isNumeric() || type instanceof IntervalType
        ? call.argument(0)
        : call.argument(0, Primitive.DOUBLE);
  }

  public static KernelNode negate(CallSite call) {
    return bind(call, Change.NEGATE);
  }

  public static KernelNode absolute(CallSite call) {
    return bind(call, Change.ABSOLUTE);
  }

  private static KernelNode bind(CallSite call, Change change) {
    KernelNode operand = operand(call);
    return call.partial(operand.type(), rows -> apply(rows, change), operand);
  }

  private static Vector apply(KernelCall rows, Change change) {
    String overflow = "the result overflows " + rows.type();
    if (rows.type().isFloating()) {
      double[] values = rows.doubles(0);
      return rows.eachDouble(row -> change == Change.NEGATE ? -values[row] : Math.abs(values[row]));
    } else if (!Values.isLong(rows.type())) {
      return rows.eachDecimal(
          overflow,
          row ->
              change == Change.NEGATE ? rows.decimal(0, row).negate() : rows.decimal(0, row).abs());
    }
    long[] values = rows.longs(0);
    long[] changed = new long[rows.size()];
    for (int row = 0; row < changed.length; row++) {
      changed[row] =
          values[row] == Long.MIN_VALUE
              ? rows.fail(row, overflow)
              : change == Change.NEGATE ? -values[row] : Math.abs(values[row]);
    }
    return NumberCasts.checked(rows, changed, overflow);
  }
}
