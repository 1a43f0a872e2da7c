package dev.segue.expressions.function.operator;

import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.kernel.Comparators;
import dev.segue.expressions.kernel.Decimals;
import dev.segue.expressions.kernel.KernelCall;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.expressions.kernel.Utf8Ranges;
import dev.segue.expressions.kernel.ValueOrder;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.DoubleVector;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.WideDecimalVector;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The comparisons. Each is a test for equal or for less, perhaps with its sides swapped or its
 * answer flipped.
 */
enum Comparison {
  EQUAL,
  NOT_EQUAL,
  LESS,
  AT_LEAST,
  GREATER,
  AT_MOST;

  KernelNode bind(CallSite call, KernelNode left, KernelNode right) {
    KernelNode[] sides = unify(call, left, right);
    ValueOrder order = Comparators.of(sides[0].type());
    return call.total(Primitive.BOOLEAN, rows -> rows.result(compare(rows, order)), sides);
  }

  /** {@code <=>}, for which a null equals a null. */
  static KernelNode nullSafeEqual(CallSite call) {
    return nullSafeEqual(call, call.takes(2).argument(0), call.argument(1));
  }

  static KernelNode nullSafeEqual(CallSite call, KernelNode left, KernelNode right) {
    KernelNode[] sides = unify(call, left, right);
    ValueOrder order = Comparators.nullsFirst(sides[0].type());
    return call.nullAware(
        Primitive.BOOLEAN,
        rows ->
            rows.eachBoolean(
                row -> order.compare(rows.argument(0), row, rows.argument(1), row) == 0),
        List.of(sides));
  }

  private static KernelNode[] unify(CallSite call, KernelNode left, KernelNode right) {
    DataType a = Decimals.typeBeside(left, right.type());
    DataType b = Decimals.typeBeside(right, left.type());
    // Structs compare by position, whatever their fields are called.
    DataType common =
        call.common(a, a instanceof StructType x && b instanceof StructType y ? renamed(y, x) : b);
    return new KernelNode[] {call.cast(left, common), call.cast(right, common)};
  }

  static StructType renamed(StructType type, StructType names) {
    return type.size() != names.size()
        ? type
        : new StructType(
            IntStream.range(0, type.size())
                .mapToObj(i -> new Field(names.name(i), type.type(i)))
                .toList());
  }

  private long[] compare(KernelCall rows, ValueOrder order) {
    boolean swapped = this == GREATER || this == AT_MOST;
    Vector a = rows.argument(swapped ? 1 : 0);
    Vector b = rows.argument(swapped ? 0 : 1);
    long yes = this == EQUAL || this == LESS || this == GREATER ? 1 : 0;
    long[] out = new long[rows.size()];
    if (a instanceof LongVector x && b instanceof LongVector y) {
      compareLongs(x.values(), y.values(), yes ^ 1, out);
    } else if (a instanceof WideDecimalVector x
        && x.unscaled() != null
        && b instanceof WideDecimalVector y
        && y.unscaled() != null) {
      compareLongs(x.unscaled(), y.unscaled(), yes ^ 1, out);
    } else if (a instanceof DoubleVector x && b instanceof DoubleVector y) {
      compareDoubles(x.values(), y.values(), yes ^ 1, out);
    } else if (isEquality() && a instanceof BytesVector x && b instanceof BytesVector y) {
      for (int row = 0; row < out.length; row++) {
        out[row] =
            x.length(row) == y.length(row) && Utf8Ranges.matchesAt(x.data(), x.start(row), y, row)
                ? yes
                : yes ^ 1;
      }
    } else {
      for (int row = 0; row < out.length; row++) {
        int sign = rows.isNull(row) ? 0 : order.compare(a, row, b, row);
        out[row] = (isEquality() ? sign == 0 : sign < 0) ? yes : yes ^ 1;
      }
    }
    return out;
  }

  private boolean isEquality() {
    return this == EQUAL || this == NOT_EQUAL;
  }

  /** Bit tricks, since branches on data are mispredicted and keep loops from being vectorised. */
  private void compareLongs(long[] a, long[] b, long flip, long[] out) {
    if (isEquality()) {
      for (int i = 0; i < out.length; i++) {
        long difference = a[i] ^ b[i];
        out[i] = ((difference - 1) & ~difference) >>> 63 ^ flip;
      }
    } else {
      for (int i = 0; i < out.length; i++) {
        long difference = a[i] - b[i];
        out[i] = (difference ^ ((a[i] ^ b[i]) & (difference ^ a[i]))) >>> 63 ^ flip;
      }
    }
  }

  private void compareDoubles(double[] a, double[] b, long flip, long[] out) {
    if (isEquality()) {
      for (int i = 0; i < out.length; i++) {
        out[i] =
            (Double.isNaN(b[i]) ? (Double.isNaN(a[i]) ? 1 : 0) : (a[i] == b[i] ? 1 : 0)) ^ flip;
      }
    } else {
      for (int i = 0; i < out.length; i++) {
        out[i] = (Double.isNaN(b[i]) ? (Double.isNaN(a[i]) ? 0 : 1) : (a[i] < b[i] ? 1 : 0)) ^ flip;
      }
    }
  }
}
