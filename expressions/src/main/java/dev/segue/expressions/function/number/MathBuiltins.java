package dev.segue.expressions.function.number;

import static dev.segue.expressions.function.FunctionDefinition.define;
import static dev.segue.expressions.function.FunctionDescription.OR_BY_NAME;

import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.function.FunctionDefinition;
import dev.segue.expressions.kernel.Constant;
import dev.segue.expressions.kernel.KernelCall;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.LongVector;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.LongStream;

/**
 * Logarithms, trigonometry and the like. They use {@link StrictMath}, so a replay on another
 * machine agrees.
 */
public final class MathBuiltins {
  /** Beyond this, adding 1 to a square changes nothing, and the square may overflow. */
  private static final double LARGE = 0x1p28;

  private static final int LARGEST_FACTORIAL = 20;
  private static final String OF_TWO =
      "Column y, Column x; Column y, double x; double y, Column x; Name y, Name x";

  public static final List<FunctionDefinition> ALL =
      List.of(
          define(
              "e",
              "e()",
              "Euler's number.",
              "round(e(), 3)",
              "2.718",
              call -> constant(call, Math.E)),
          define("pi", "pi()", "Pi.", "round(pi(), 3)", "3.142", call -> constant(call, Math.PI)),
          unary("cbrt", "The cube root.", "cbrt(27)", "3.0", StrictMath::cbrt),
          unary(
              "expm1", "`exp(x) - 1`, also exact near zero.", "expm1(0)", "0.0", StrictMath::expm1),
          define(
                  "log",
                  "log([base,] x)",
                  "The logarithm, by default the natural one; null unless both are positive.",
                  "log(2, 8)",
                  "3.0",
                  MathBuiltins::logarithm)
              .inJava("Column x; Name column; double base, Column x; double base, Name column"),
          define(
                  "log2",
                  "log2(x)",
                  "The logarithm to base 2; null unless `x` is positive.",
                  "log2(8)",
                  "3.0",
                  call -> above(call, 0, x -> StrictMath.log(x) / StrictMath.log(2)))
              .inJava(OR_BY_NAME),
          define(
                  "log1p",
                  "log1p(x)",
                  "`ln(1 + x)`, also exact near zero.",
                  "log1p(-1)",
                  "null",
                  call -> above(call, -1, StrictMath::log1p))
              .inJava(OR_BY_NAME),
          unary(
              "rint",
              "The nearest whole double; of two, the even one.",
              "rint(2.5)",
              "2.0",
              Math::rint),
          unary("sin", "The sine of an angle in radians.", "sin(0)", "0.0", StrictMath::sin),
          unary("cos", "The cosine.", "cos(0)", "1.0", StrictMath::cos),
          unary("tan", "The tangent.", "tan(0)", "0.0", StrictMath::tan),
          unary("cot", "The cotangent.", "cot(0)", "Infinity", x -> 1 / StrictMath.tan(x)),
          unary("sec", "The secant.", "sec(0)", "1.0", x -> 1 / StrictMath.cos(x)),
          unary("csc", "The cosecant.", "csc(pi() / 2)", "1.0", x -> 1 / StrictMath.sin(x)),
          unary("asin", "The inverse sine.", "asin(2)", "NaN", StrictMath::asin),
          unary("acos", "The inverse cosine.", "acos(1)", "0.0", StrictMath::acos),
          unary("atan", "The inverse tangent.", "atan(0)", "0.0", StrictMath::atan),
          define(
                  "atan2",
                  "atan2(y, x)",
                  "The angle of the point at `x` and `y`.",
                  "degrees(atan2(1, 1))",
                  "45.0",
                  call -> binary(call, (y, x) -> StrictMath.atan2(y + 0.0, x + 0.0)))
              .inJava(OF_TWO),
          define(
                  "hypot",
                  "hypot(y, x)",
                  "The point's distance from the origin.",
                  "hypot(3, 4)",
                  "5.0",
                  call -> binary(call, StrictMath::hypot))
              .inJava(OF_TWO),
          unary("sinh", "The hyperbolic sine.", "sinh(0)", "0.0", StrictMath::sinh),
          unary("cosh", "The hyperbolic cosine.", "cosh(0)", "1.0", StrictMath::cosh),
          unary("tanh", "The hyperbolic tangent.", "tanh(100)", "1.0", StrictMath::tanh),
          unary(
              "asinh",
              "The inverse hyperbolic sine.",
              "asinh(0)",
              "0.0",
              x -> Math.copySign(inverseHyperbolic(Math.abs(x), 1), x)),
          unary(
              "acosh",
              "The inverse hyperbolic cosine.",
              "acosh(1)",
              "0.0",
              x -> x < 1 ? Double.NaN : inverseHyperbolic(x, -1)),
          unary(
              "atanh",
              "The inverse hyperbolic tangent.",
              "atanh(1)",
              "Infinity",
              x -> 0.5 * (StrictMath.log1p(x) - StrictMath.log1p(-x))),
          unary("degrees", "Radians as degrees.", "degrees(pi())", "180.0", Math::toDegrees),
          unary("radians", "Degrees as radians.", "radians(180) = pi()", "true", Math::toRadians),
          define(
              "factorial",
              "factorial(n)",
              "The factorial; null unless `n` is from 0 to 20.",
              "factorial(5)",
              "120",
              call ->
                  call.exact(
                      Primitive.BIGINT, MathBuiltins::factorial, call.arguments(Primitive.INT))),
          define(
              "width_bucket",
              "width_bucket(x, start, end, count)",
              "Which of some equal buckets a number or an interval falls in, from 1; 0 before them, and `count + 1` after.",
              "width_bucket(35, 0, 100, 10)",
              "4",
              MathBuiltins::widthBucket));

  private MathBuiltins() {}

  private static FunctionDefinition unary(
      String name, String summary, String example, String result, DoubleUnaryOperator function) {
    return define(
            name, name + "(x)", summary, example, result, call -> above(call, Double.NaN, function))
        .inJava(OR_BY_NAME);
  }

  private static KernelNode constant(CallSite call, double value) {
    call.takes(0);
    return Constant.of(Primitive.DOUBLE, value);
  }

  /** A function that is null up to a bound. No value is at or below NaN. */
  private static KernelNode above(CallSite call, double bound, DoubleUnaryOperator function) {
    return call.total(
        Primitive.DOUBLE,
        rows -> {
          double[] x = rows.doubles(0);
          return rows.eachDouble(
              row -> x[row] <= bound ? (double) rows.setNull(row) : function.applyAsDouble(x[row]));
        },
        call.arguments(Primitive.DOUBLE));
  }

  private static KernelNode binary(CallSite call, DoubleBinaryOperator function) {
    return call.total(
        Primitive.DOUBLE,
        rows ->
            rows.eachDouble(
                row -> function.applyAsDouble(rows.doubles(0)[row], rows.doubles(1)[row])),
        call.arguments(Primitive.DOUBLE, Primitive.DOUBLE));
  }

  private static KernelNode logarithm(CallSite call) {
    if (call.takes(1, 2).size() == 1) {
      return above(call, 0, StrictMath::log);
    }
    return call.total(
        Primitive.DOUBLE,
        rows -> {
          double[] base = rows.doubles(0);
          double[] x = rows.doubles(1);
          return rows.eachDouble(
              row ->
                  base[row] <= 0 || x[row] <= 0
                      ? (double) rows.setNull(row)
                      : StrictMath.log(x[row]) / StrictMath.log(base[row]));
        },
        call.arguments(Primitive.DOUBLE, Primitive.DOUBLE));
  }

  private static double inverseHyperbolic(double x, double addend) {
    return x > LARGE
        ? StrictMath.log(x) + StrictMath.log(2)
        : StrictMath.log(x + Math.sqrt(x * x + addend));
  }

  private static long factorial(KernelCall rows, int row) {
    int n = rows.integer(0, row);
    if (n < 0 || n > LARGEST_FACTORIAL) {
      return rows.setNull(row);
    }
    return LongStream.rangeClosed(1, n).reduce(1, Math::multiplyExact);
  }

  private static KernelNode widthBucket(CallSite call) {
    DataType type =
        call.takes(4).type(0) instanceof IntervalType interval
            ? interval.withAllFields()
            : Primitive.DOUBLE;
    return call.exact(
        Primitive.BIGINT, MathBuiltins::bucket, call.arguments(type, type, type, Primitive.BIGINT));
  }

  private static long bucket(KernelCall rows, int row) {
    double x = number(rows, 0, row);
    double start = number(rows, 1, row);
    double end = number(rows, 2, row);
    long count = rows.longs(3)[row];
    if (count <= 0
        || count == Long.MAX_VALUE
        || Double.isNaN(x)
        || start == end
        || !Double.isFinite(start)
        || !Double.isFinite(end)) {
      return rows.setNull(row);
    } else if (start < end ? x < start : x > start) {
      return 0;
    }
    return (start < end ? x >= end : x <= end)
        ? count + 1
        : (long) (count * (x - start) / (end - start)) + 1;
  }

  private static double number(KernelCall rows, int argument, int row) {
    return rows.argument(argument) instanceof LongVector
        ? (double) rows.longs(argument)[row]
        : rows.doubles(argument)[row];
  }
}
