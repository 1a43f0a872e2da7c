package dev.segue.expressions.function.number;

import static dev.segue.expressions.function.FunctionDefinition.define;
import static dev.segue.expressions.function.FunctionDescription.OR_BY_NAME;

import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.function.FunctionDefinition;
import dev.segue.expressions.function.operator.Arithmetic;
import dev.segue.expressions.function.operator.Signs;
import dev.segue.expressions.kernel.KernelCall;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.spi.type.Primitive;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.IntToDoubleFunction;

/**
 * Functions of numbers. Transcendental ones use {@link StrictMath}, so a replay on another machine
 * agrees.
 */
public final class NumberBuiltins {

  public static final List<FunctionDefinition> ALL =
      List.of(
          define("abs", "abs(x)", "The absolute value.", "abs(-2.5)", "2.5", Signs::absolute),
          define("negative negate", "negative(x)", "`-x`.", "negative(2)", "-2", Signs::negate),
          define("positive", "positive(x)", "`+x`.", "positive(2)", "2", Signs::operand),
          define(
              "round",
              "round(x[, places])",
              "Rounds halves away from zero. `places` may be negative.",
              "round(1250, -2)",
              "1300",
              call -> Rounding.toNearest(call, RoundingMode.HALF_UP)),
          define(
              "bround",
              "bround(x[, places])",
              "Rounds halves to the even neighbour.",
              "bround(2.5)",
              "2",
              call -> Rounding.toNearest(call, RoundingMode.HALF_EVEN)),
          define(
                  "floor",
                  "floor(x[, places])",
                  "Rounds down, to a bigint or a decimal.",
                  "floor(-0.5)",
                  "-1",
                  call -> Rounding.directed(call, RoundingMode.FLOOR))
              .inJava(OR_BY_NAME),
          define(
                  "ceil ceiling",
                  "ceil(x[, places])",
                  "Rounds up, to a bigint or a decimal.",
                  "ceil(3.1411, 3)",
                  "3.142",
                  call -> Rounding.directed(call, RoundingMode.CEILING))
              .inJava(OR_BY_NAME),
          define(
                  "sqrt",
                  "sqrt(x)",
                  "The square root; NaN below zero.",
                  "sqrt(9)",
                  "3.0",
                  call -> ofDouble(call, (rows, x) -> row -> Math.sqrt(x[row])))
              .inJava(OR_BY_NAME),
          define(
                  "pow power",
                  "pow(x, y)",
                  "`x` to the power `y`.",
                  "pow(2, 10)",
                  "1024.0",
                  call ->
                      call.total(
                          Primitive.DOUBLE,
                          rows ->
                              rows.eachDouble(
                                  row ->
                                      StrictMath.pow(rows.doubles(0)[row], rows.doubles(1)[row])),
                          call.arguments(Primitive.DOUBLE, Primitive.DOUBLE)))
              .inJava(
                  "Column x, Column y; Column x, double y; double x, Column y; Name x, double y; Name x, Name y"),
          define(
                  "exp",
                  "exp(x)",
                  "e to the power `x`.",
                  "exp(0)",
                  "1.0",
                  call -> ofDouble(call, (rows, x) -> row -> StrictMath.exp(x[row])))
              .inJava(OR_BY_NAME),
          define(
              "ln",
              "ln(x)",
              "The natural logarithm; null unless `x` is positive.",
              "ln(0)",
              "null",
              call ->
                  ofDouble(
                      call,
                      (rows, x) ->
                          row ->
                              x[row] <= 0 ? (double) rows.setNull(row) : StrictMath.log(x[row]))),
          define(
                  "log10",
                  "log10(x)",
                  "The logarithm to base 10; null unless `x` is positive.",
                  "log10(1000)",
                  "3.0",
                  call ->
                      ofDouble(
                          call,
                          (rows, x) ->
                              row ->
                                  x[row] <= 0
                                      ? (double) rows.setNull(row)
                                      : StrictMath.log10(x[row])))
              .inJava(OR_BY_NAME),
          define(
                  "sign signum",
                  "sign(x)",
                  "-1.0, 0.0 or 1.0.",
                  "sign(-7)",
                  "-1.0",
                  call -> ofDouble(call, (rows, x) -> row -> Math.signum(x[row])))
              .inJava(OR_BY_NAME),
          define(
              "pmod",
              "pmod(a, b)",
              "The remainder, made positive.",
              "pmod(-7, 3)",
              "2",
              Arithmetic.POSITIVE_REMAINDER::bind),
          define(
              "try_add",
              "try_add(a, b)",
              "`a + b`, or null if it overflows.",
              "try_add(2147483647, 1)",
              "null",
              Arithmetic.ADD::bind),
          define(
              "try_subtract",
              "try_subtract(a, b)",
              "`a - b`, or null if it overflows.",
              "try_subtract(3, 1)",
              "2",
              Arithmetic.SUBTRACT::bind),
          define(
              "try_multiply",
              "try_multiply(a, b)",
              "`a * b`, or null if it overflows.",
              "try_multiply(65536, 65536)",
              "null",
              Arithmetic.MULTIPLY::bind),
          define(
              "try_divide",
              "try_divide(a, b)",
              "`a / b`, or null if `b` is zero.",
              "try_divide(1, 0)",
              "null",
              Arithmetic.DIVIDE::bind),
          define(
              "try_mod",
              "try_mod(a, b)",
              "`a % b`, or null if `b` is zero.",
              "try_mod(7, 0)",
              "null",
              Arithmetic.REMAINDER::bind));

  private NumberBuiltins() {}

  /**
   * A function of one double. Given the call and its values, {@code perRow} gives the function of a
   * row.
   */
  private static KernelNode ofDouble(
      CallSite call, BiFunction<KernelCall, double[], IntToDoubleFunction> perRow) {
    return call.total(
        Primitive.DOUBLE,
        rows -> rows.eachDouble(perRow.apply(rows, rows.doubles(0))),
        call.arguments(Primitive.DOUBLE));
  }
}
