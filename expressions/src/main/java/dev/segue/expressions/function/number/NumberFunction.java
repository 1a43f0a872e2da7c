package dev.segue.expressions.function.number;

import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.function.FunctionDefinition;
import dev.segue.expressions.function.FunctionDescription;
import dev.segue.expressions.function.operator.Arithmetic;
import dev.segue.expressions.function.operator.Signs;
import dev.segue.expressions.kernel.KernelCall;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Vector;
import java.math.RoundingMode;

/**
 * Functions of numbers. Transcendental ones use {@link StrictMath}, so a replay on another machine
 * agrees.
 */
public enum NumberFunction implements FunctionDefinition {
  ABS("abs", "abs(x)", "The absolute value.", "abs(-2.5)", "2.5"),
  ROUND(
      "round",
      "round(x[, places])",
      "Rounds halves away from zero. `places` may be negative.",
      "round(1250, -2)",
      "1300"),
  BROUND(
      "bround", "bround(x[, places])", "Rounds halves to the even neighbour.", "bround(2.5)", "2"),
  FLOOR(
      "floor", "floor(x[, places])", "Rounds down, to a bigint or a decimal.", "floor(-0.5)", "-1"),
  CEIL(
      "ceil ceiling",
      "ceil(x[, places])",
      "Rounds up, to a bigint or a decimal.",
      "ceil(3.1411, 3)",
      "3.142"),
  SQRT("sqrt", "sqrt(x)", "The square root; NaN below zero.", "sqrt(9)", "3.0"),
  POW("pow power", "pow(x, y)", "`x` to the power `y`.", "pow(2, 10)", "1024.0"),
  EXP("exp", "exp(x)", "e to the power `x`.", "exp(0)", "1.0"),
  LN("ln", "ln(x)", "The natural logarithm; null unless `x` is positive.", "ln(0)", "null"),
  LOG10(
      "log10",
      "log10(x)",
      "The logarithm to base 10; null unless `x` is positive.",
      "log10(1000)",
      "3.0"),
  SIGN("sign signum", "sign(x)", "-1.0, 0.0 or 1.0.", "sign(-7)", "-1.0"),
  PMOD("pmod", "pmod(a, b)", "The remainder, made positive.", "pmod(-7, 3)", "2"),
  TRY_ADD(
      "try_add",
      "try_add(a, b)",
      "`a + b`, or null if it overflows.",
      "try_add(2147483647, 1)",
      "null"),
  TRY_SUBTRACT(
      "try_subtract",
      "try_subtract(a, b)",
      "`a - b`, or null if it overflows.",
      "try_subtract(3, 1)",
      "2"),
  TRY_MULTIPLY(
      "try_multiply",
      "try_multiply(a, b)",
      "`a * b`, or null if it overflows.",
      "try_multiply(65536, 65536)",
      "null"),
  TRY_DIVIDE(
      "try_divide",
      "try_divide(a, b)",
      "`a / b`, or null if `b` is zero.",
      "try_divide(1, 0)",
      "null"),
  TRY_MOD("try_mod", "try_mod(a, b)", "`a % b`, or null if `b` is zero.", "try_mod(7, 0)", "null");

  @SuppressWarnings("ImmutableEnumChecker") // A record of strings.
  private final FunctionDescription description;

  NumberFunction(String names, String signature, String summary, String example, String result) {
    description = new FunctionDescription(names, signature, summary, example, result);
  }

  @Override
  public FunctionDescription description() {
    return description;
  }

  @Override
  public KernelNode bind(CallSite call) {
    return switch (this) {
      case ABS -> Signs.absolute(call);
      case ROUND -> Rounding.toNearest(call, RoundingMode.HALF_UP);
      case BROUND -> Rounding.toNearest(call, RoundingMode.HALF_EVEN);
      case FLOOR -> Rounding.directed(call, RoundingMode.FLOOR);
      case CEIL -> Rounding.directed(call, RoundingMode.CEILING);
      case SQRT, EXP, LN, LOG10, SIGN ->
          call.total(Primitive.DOUBLE, this::ofDouble, call.arguments(Primitive.DOUBLE));
      case POW ->
          call.total(
              Primitive.DOUBLE,
              rows ->
                  rows.eachDouble(
                      row -> StrictMath.pow(rows.doubles(0)[row], rows.doubles(1)[row])),
              call.arguments(Primitive.DOUBLE, Primitive.DOUBLE));
      case PMOD -> Arithmetic.POSITIVE_REMAINDER.bind(call);
      case TRY_ADD -> Arithmetic.ADD.bind(call);
      case TRY_SUBTRACT -> Arithmetic.SUBTRACT.bind(call);
      case TRY_MULTIPLY -> Arithmetic.MULTIPLY.bind(call);
      case TRY_DIVIDE -> Arithmetic.DIVIDE.bind(call);
      case TRY_MOD -> Arithmetic.REMAINDER.bind(call);
    };
  }

  private Vector ofDouble(KernelCall rows) {
    double[] x = rows.doubles(0);
    return rows.eachDouble(
        switch (this) {
          case SQRT -> row -> Math.sqrt(x[row]);
          case EXP -> row -> StrictMath.exp(x[row]);
          case LN -> row -> x[row] <= 0 ? (double) rows.setNull(row) : StrictMath.log(x[row]);
          case LOG10 -> row -> x[row] <= 0 ? (double) rows.setNull(row) : StrictMath.log10(x[row]);
          default -> row -> Math.signum(x[row]);
        });
  }
}
