package dev.segue.expressions.function.operator;

import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.function.FunctionDefinition;
import dev.segue.expressions.function.FunctionDescription;
import dev.segue.expressions.kernel.Constant;
import dev.segue.expressions.kernel.Junction;
import dev.segue.expressions.kernel.KernelCall;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Vector;
import java.util.ArrayList;
import java.util.List;

/** Arithmetic, comparison and logic. */
public enum OperatorFunction implements FunctionDefinition {
  PLUS(
      "+",
      "a + b",
      "Adds numbers, days to a date, or an interval to a time.",
      "date '2024-02-28' + 2",
      "2024-03-01"),
  MINUS("-", "a - b, -a", "Subtracts or negates. Two times give an interval.", "1 - 2.5", "-1.5"),
  TIMES("*", "a * b", "Multiplies.", "1.5 * 1.5", "2.25"),
  DIVIDE(
      "/",
      "a / b",
      "Divides, giving a double, or a decimal if either side is one.",
      "7 / 2",
      "3.5"),
  REMAINDER("% mod", "a % b", "The remainder, with the sign of `a`.", "-7 % 3", "-1"),
  DIV("div", "a div b", "The whole quotient, as a bigint.", "7 div 2", "3"),
  EQUAL("=", "a = b, a == b", "Equal. NaN equals NaN.", "1 = '1'", "true"),
  NOT_EQUAL("!=", "a != b, a <> b", "Not equal.", "1 != null", "null"),
  LESS("<", "a < b", "Less. Text compares by its bytes.", "'Z' < 'a'", "true"),
  AT_MOST("<=", "a <= b", "Less or equal.", "2 <= 2", "true"),
  GREATER(
      ">",
      "a > b",
      "Greater. NaN is above every other number.",
      "date '2024-06-01' > '2024-01-01'",
      "true"),
  AT_LEAST(">=", "a >= b", "Greater or equal.", "1 >= 2", "false"),
  SAME(
      "<=>",
      "a <=> b, a is [not] distinct from b",
      "Equal, where a null equals a null.",
      "null <=> null",
      "true"),
  AND(
      "and",
      "a and b",
      "False if either is false; else null if either is null.",
      "null and false",
      "false"),
  OR(
      "or",
      "a or b",
      "True if either is true; else null if either is null.",
      "null or true",
      "true"),
  NOT("not", "not a", "The opposite.", "not 1 > 2", "true"),
  IS_NULL("isnull", "a is null", "Whether it is null.", "null is null", "true"),
  IS_NOT_NULL("isnotnull", "a is not null", "Whether it has a value.", "0 is not null", "true"),
  IN(
      "in",
      "a [not] in (b, ...)",
      "Whether it equals any of the list; null if only a null might.",
      "2 in (1, null)",
      "null"),
  BETWEEN(
      "between",
      "a [not] between low and high",
      "Both ends are included.",
      "3 between 1 and 3",
      "true"),
  TYPEOF("typeof", "typeof(a)", "The name of its type.", "typeof(1.5)", "decimal(2,1)");

  @SuppressWarnings("ImmutableEnumChecker") // A record of strings.
  private final FunctionDescription description;

  OperatorFunction(String names, String signature, String summary, String example, String result) {
    description = new FunctionDescription(names, signature, summary, example, result);
  }

  @Override
  public FunctionDescription description() {
    return description;
  }

  @Override
  public KernelNode bind(CallSite call) {
    return switch (this) {
      case PLUS -> call.size() == 1 ? Signs.operand(call) : Arithmetic.ADD.bind(call);
      case MINUS -> call.size() == 1 ? Signs.negate(call) : Arithmetic.SUBTRACT.bind(call);
      case TIMES -> Arithmetic.MULTIPLY.bind(call);
      case DIVIDE -> Arithmetic.DIVIDE.bind(call);
      case REMAINDER -> Arithmetic.REMAINDER.bind(call);
      case DIV -> Arithmetic.WHOLE_DIVIDE.bind(call);
      case EQUAL, NOT_EQUAL, LESS, AT_MOST, GREATER, AT_LEAST ->
          Comparison.valueOf(name()).bind(call, call.takes(2).argument(0), call.argument(1));
      case SAME -> Comparison.nullSafeEqual(call);
      case AND -> Junction.and(conditions(call));
      case OR -> Junction.or(conditions(call));
      case NOT ->
          call.total(Primitive.BOOLEAN, OperatorFunction::not, call.arguments(Primitive.BOOLEAN));
      case IS_NULL, IS_NOT_NULL ->
          call.nullAware(Primitive.BOOLEAN, this::testNull, call.takes(1).arguments());
      case IN -> InList.bind(call);
      case BETWEEN ->
          call.sharing(
              call.takes(3).argument(0),
              value ->
                  Junction.and(
                      List.of(
                          Comparison.AT_LEAST.bind(call, value, call.argument(1)),
                          Comparison.AT_MOST.bind(call, value, call.argument(2)))));
      case TYPEOF ->
          Constant.of(Primitive.STRING, call.takes(1).type(0).toString().replace("`", ""));
    };
  }

  private static List<KernelNode> conditions(CallSite call) {
    List<KernelNode> conditions = new ArrayList<>();
    for (int i = 0; i < call.size(); i++) {
      conditions.add(call.argument(i, Primitive.BOOLEAN));
    }
    return conditions;
  }

  private static Vector not(KernelCall rows) {
    long[] values = rows.longs(0);
    long[] flipped = new long[rows.size()];
    for (int row = 0; row < flipped.length; row++) {
      flipped[row] = values[row] ^ 1;
    }
    return rows.result(flipped);
  }

  private Vector testNull(KernelCall rows) {
    Vector values = rows.argument(0);
    long flip = this == IS_NULL ? 0 : 1;
    long[] answers = new long[rows.size()];
    for (int row = 0; row < answers.length; row++) {
      answers[row] = (values.isNull(row) ? 1 : 0) ^ flip;
    }
    return rows.result(answers);
  }
}
