package dev.segue.expressions.function.operator;

import static dev.segue.expressions.function.FunctionDefinition.define;

import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.function.FunctionDefinition;
import dev.segue.expressions.kernel.Constant;
import dev.segue.expressions.kernel.Junction;
import dev.segue.expressions.kernel.KernelCall;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Vector;
import java.util.ArrayList;
import java.util.List;

/** Arithmetic, comparison and logic. */
public final class OperatorBuiltins {

  public static final List<FunctionDefinition> ALL =
      List.of(
          define(
              "+",
              "a + b",
              "Adds numbers, days to a date, or an interval to a time.",
              "date '2024-02-28' + 2",
              "2024-03-01",
              call -> call.size() == 1 ? Signs.operand(call) : Arithmetic.ADD.bind(call)),
          define(
              "-",
              "a - b, -a",
              "Subtracts or negates. Two times give an interval.",
              "1 - 2.5",
              "-1.5",
              call -> call.size() == 1 ? Signs.negate(call) : Arithmetic.SUBTRACT.bind(call)),
          define("*", "a * b", "Multiplies.", "1.5 * 1.5", "2.25", Arithmetic.MULTIPLY::bind),
          define(
              "/",
              "a / b",
              "Divides, giving a double, or a decimal if either side is one.",
              "7 / 2",
              "3.5",
              Arithmetic.DIVIDE::bind),
          define(
              "% mod",
              "a % b",
              "The remainder, with the sign of `a`.",
              "-7 % 3",
              "-1",
              Arithmetic.REMAINDER::bind),
          define(
              "div",
              "a div b",
              "The whole quotient, as a bigint.",
              "7 div 2",
              "3",
              Arithmetic.WHOLE_DIVIDE::bind),
          define(
              "=",
              "a = b, a == b",
              "Equal. NaN equals NaN.",
              "1 = '1'",
              "true",
              call -> compare(call, Comparison.EQUAL)),
          define(
              "!=",
              "a != b, a <> b",
              "Not equal.",
              "1 != null",
              "null",
              call -> compare(call, Comparison.NOT_EQUAL)),
          define(
              "<",
              "a < b",
              "Less. Text compares by its bytes.",
              "'Z' < 'a'",
              "true",
              call -> compare(call, Comparison.LESS)),
          define(
              "<=",
              "a <= b",
              "Less or equal.",
              "2 <= 2",
              "true",
              call -> compare(call, Comparison.AT_MOST)),
          define(
              ">",
              "a > b",
              "Greater. NaN is above every other number.",
              "date '2024-06-01' > '2024-01-01'",
              "true",
              call -> compare(call, Comparison.GREATER)),
          define(
              ">=",
              "a >= b",
              "Greater or equal.",
              "1 >= 2",
              "false",
              call -> compare(call, Comparison.AT_LEAST)),
          define(
              "<=>",
              "a <=> b, a is [not] distinct from b",
              "Equal, where a null equals a null.",
              "null <=> null",
              "true",
              Comparison::nullSafeEqual),
          define(
              "and",
              "a and b",
              "False if either is false; else null if either is null.",
              "null and false",
              "false",
              call -> Junction.and(conditions(call))),
          define(
              "or",
              "a or b",
              "True if either is true; else null if either is null.",
              "null or true",
              "true",
              call -> Junction.or(conditions(call))),
          define(
                  "not",
                  "not a",
                  "The opposite.",
                  "not 1 > 2",
                  "true",
                  call ->
                      call.total(
                          Primitive.BOOLEAN,
                          OperatorBuiltins::not,
                          call.arguments(Primitive.BOOLEAN)))
              .inJava("Column a"),
          define(
                  "isnull",
                  "a is null",
                  "Whether it is null.",
                  "null is null",
                  "true",
                  call ->
                      call.nullAware(
                          Primitive.BOOLEAN, rows -> testNull(rows, 0), call.takes(1).arguments()))
              .inJava("Column a"),
          define(
                  "isnotnull",
                  "a is not null",
                  "Whether it has a value.",
                  "0 is not null",
                  "true",
                  call -> isNotNull(call, call.takes(1).argument(0)))
              .inJava("Column a"),
          define(
              "in",
              "a [not] in (b, ...)",
              "Whether it equals any of the list; null if only a null might.",
              "2 in (1, null)",
              "null",
              InList::bind),
          define(
              "between",
              "a [not] between low and high",
              "Both ends are included.",
              "3 between 1 and 3",
              "true",
              call ->
                  call.sharing(
                      call.takes(3).argument(0),
                      value ->
                          Junction.and(
                              List.of(
                                  Comparison.AT_LEAST.bind(call, value, call.argument(1)),
                                  Comparison.AT_MOST.bind(call, value, call.argument(2)))))),
          define(
              "typeof",
              "typeof(a)",
              "The name of its type.",
              "typeof(1.5)",
              "decimal(2,1)",
              call ->
                  Constant.of(
                      Primitive.STRING, call.takes(1).type(0).toString().replace("`", ""))));

  private OperatorBuiltins() {}

  static KernelNode isNotNull(CallSite call, KernelNode value) {
    return call.nullAware(Primitive.BOOLEAN, rows -> testNull(rows, 1), List.of(value));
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

  private static KernelNode compare(CallSite call, Comparison comparison) {
    return comparison.bind(call, call.takes(2).argument(0), call.argument(1));
  }

  /** A {@code flip} of 1 negates the answers. */
  private static Vector testNull(KernelCall rows, long flip) {
    Vector values = rows.argument(0);

    long[] answers = new long[rows.size()];
    for (int row = 0; row < answers.length; row++) {
      answers[row] = (values.isNull(row) ? 1 : 0) ^ flip;
    }
    return rows.result(answers);
  }
}
