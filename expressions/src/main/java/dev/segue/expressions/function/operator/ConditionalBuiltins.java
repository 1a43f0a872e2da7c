package dev.segue.expressions.function.operator;

import static dev.segue.expressions.function.FunctionDefinition.define;
import static dev.segue.expressions.function.FunctionDescription.NONE;

import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.function.FunctionDefinition;
import dev.segue.expressions.kernel.CaseWhen;
import dev.segue.expressions.kernel.Coalesce;
import dev.segue.expressions.kernel.Comparators;
import dev.segue.expressions.kernel.Constant;
import dev.segue.expressions.kernel.KernelCall;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.expressions.kernel.ValueOrder;
import dev.segue.expressions.kernel.ValueText;
import dev.segue.spi.expression.Operators;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.NullVector;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** Functions that choose among values. */
public final class ConditionalBuiltins {

  public static final List<FunctionDefinition> ALL =
      List.of(
          define(
              "case",
              "case when condition then a ... [else b] end",
              "The value of the first true condition.",
              "case when 1 > 2 then 'a' else 'b' end",
              "b",
              call -> choose(call, 0, index -> call.argument(index, Primitive.BOOLEAN))),
          define(
              Operators.CASE_OF,
              "case x when y then a ... [else b] end",
              "The value of the first `y` that equals `x`.",
              "case 2 when 1 then 'a' end",
              "null",
              call ->
                  call.sharing(
                      call.argument(0),
                      subject ->
                          choose(
                              call,
                              1,
                              index ->
                                  Comparison.EQUAL.bind(call, subject, call.argument(index))))),
          define(
                  "if",
                  "if(condition, a, b)",
                  "`a` if the condition is true, else `b`.",
                  "if(true, 1, 1 / 0)",
                  "1.0",
                  call ->
                      choose(call.takes(3), 0, index -> call.argument(index, Primitive.BOOLEAN)))
              .inJava(NONE),
          define(
              "coalesce",
              "coalesce(a, ...)",
              "The first value that is not null.",
              "coalesce(null, 2, 3)",
              "2",
              call -> coalesce(call.takes(1, CallSite.ANY_NUMBER))),
          define(
              "nvl ifnull",
              "nvl(a, b)",
              "`b` if `a` is null, else `a`.",
              "nvl(null, 'none')",
              "none",
              call -> coalesce(call.takes(2))),
          define(
              "nullif",
              "nullif(a, b)",
              "Null if they are equal, else `a`.",
              "nullif(0, 0)",
              "null",
              call -> nullIf(call, call.takes(2).argument(1))),
          define(
              "nvl2",
              "nvl2(a, b, c)",
              "`b` if `a` has a value, else `c`.",
              "nvl2(null, 1, 2)",
              "2",
              call ->
                  choose(
                      call.takes(3),
                      0,
                      index -> OperatorBuiltins.isNotNull(call, call.argument(index)))),
          define(
              "nullifzero",
              "nullifzero(x)",
              "Null if it is 0, else `x`.",
              "nullifzero(0.0)",
              "null",
              call -> nullIf(call.takes(1), Constant.of(Primitive.INT, 0))),
          define(
              "zeroifnull",
              "zeroifnull(x)",
              "0 if it is null, else `x`.",
              "zeroifnull(null)",
              "0",
              call ->
                  coalesce(
                      call, List.of(call.takes(1).argument(0), Constant.of(Primitive.INT, 0)))),
          define(
              "nanvl",
              "nanvl(a, b)",
              "`b` if `a` is NaN, else `a`.",
              "nanvl(sqrt(-1), 0)",
              "0.0",
              ConditionalBuiltins::replaceNaN),
          define(
              "equal_null",
              "equal_null(a, b)",
              "`a <=> b`.",
              "equal_null(null, null)",
              "true",
              Comparison::nullSafeEqual),
          define(
              "raise_error",
              "raise_error(message)",
              "Fails its row.",
              "if(true, 1, raise_error('never'))",
              "1",
              call ->
                  check(
                      call,
                      Constant.of(Primitive.BOOLEAN, false),
                      call.takes(1).argument(0, Primitive.STRING))),
          define(
              "assert_true",
              "assert_true(condition[, message])",
              "Null if it is true, and else fails its row.",
              "assert_true(1 < 2)",
              "null",
              call ->
                  check(
                      call,
                      call.takes(1, 2).argument(0, Primitive.BOOLEAN),
                      call.argumentOr(1, Primitive.STRING, "it is not true"))),
          define(
                  "greatest",
                  "greatest(a, b, ...)",
                  "The greatest value that is not null.",
                  "greatest(1, null, 3)",
                  "3",
                  call -> extreme(call, 1))
              .inJava("Column... values; Names"),
          define(
                  "least",
                  "least(a, b, ...)",
                  "The least value that is not null.",
                  "least('b', 'a')",
                  "a",
                  call -> extreme(call, -1))
              .inJava("Column... values; Names"),
          define(
              "isnan",
              "isnan(x)",
              "Whether it is NaN. False for null.",
              "isnan(cast('NaN' as double))",
              "true",
              call -> isNaN(call, call.takes(1).argument(0, Primitive.DOUBLE))));

  private ConditionalBuiltins() {}

  /** A choice whose pairs of test and value start at an argument. */
  private static KernelNode choose(CallSite call, int first, IntFunction<KernelNode> condition) {
    int pairs = (call.size() - first) / 2;
    List<KernelNode> written = new ArrayList<>();
    for (int pair = 0; pair < pairs; pair++) {
      written.add(call.argument(first + 2 * pair + 1));
    }
    written.add(
        first + 2 * pairs < call.size()
            ? call.argument(call.size() - 1)
            : Constant.of(Primitive.VOID, null));
    List<KernelNode> values = call.unify(written);
    List<KernelNode> parts = new ArrayList<>();
    for (int pair = 0; pair < pairs; pair++) {
      parts.add(condition.apply(first + 2 * pair));
      parts.add(values.get(pair));
    }
    parts.add(values.get(pairs));
    KernelNode table = Switches.of(call, values);
    return table != null ? table : new CaseWhen(values.get(0).type(), parts).folded();
  }

  /** {@code decode(x, y, a, ...)}. */
  public static KernelNode decode(CallSite call) {
    return call.sharing(
        call.argument(0),
        subject ->
            choose(
                call, 1, index -> Comparison.nullSafeEqual(call, subject, call.argument(index))));
  }

  private static KernelNode nullIf(CallSite call, KernelNode other) {
    return call.sharing(
        call.argument(0),
        value ->
            new CaseWhen(
                    value.type(),
                    List.of(
                        Comparison.EQUAL.bind(call, value, other),
                        Constant.of(value.type(), null),
                        value))
                .folded());
  }

  private static KernelNode isNaN(CallSite call, KernelNode value) {
    return call.nullAware(
        Primitive.BOOLEAN,
        rows ->
            rows.eachBoolean(
                row -> !rows.argument(0).isNull(row) && Double.isNaN(rows.doubles(0)[row])),
        List.of(value));
  }

  private static KernelNode replaceNaN(CallSite call) {
    DataType type =
        call.takes(2).type(0) == Primitive.FLOAT
                && (call.type(1) == Primitive.FLOAT || call.type(1) == Primitive.VOID)
            ? Primitive.FLOAT
            : Primitive.DOUBLE;
    return call.sharing(
        call.argument(0, type),
        value ->
            new CaseWhen(type, List.of(isNaN(call, value), call.argument(1, type), value))
                .folded());
  }

  private static KernelNode check(CallSite call, KernelNode condition, KernelNode message) {
    return call.inspecting(
        Primitive.VOID,
        rows -> {
          for (int row = 0; row < rows.size(); row++) {
            if (rows.argument(0).isNull(row) || rows.longs(0)[row] == 0) {
              rows.fail(row, ValueText.of(rows.argument(1), row));
            }
          }
          return new NullVector(rows.size());
        },
        condition,
        message);
  }

  private static KernelNode coalesce(CallSite call) {
    return coalesce(call, call.arguments());
  }

  private static KernelNode coalesce(CallSite call, List<KernelNode> written) {
    List<KernelNode> values = call.unify(written);
    return new Coalesce(values.get(0).type(), values).folded();
  }

  /** The greatest value for a sign of 1, and the least for -1. */
  private static KernelNode extreme(CallSite call, int sign) {
    List<KernelNode> values = call.unify(call.takes(2, CallSite.ANY_NUMBER).arguments());
    ValueOrder order = Comparators.of(values.get(0).type());
    return call.nullAware(values.get(0).type(), rows -> extreme(rows, order, sign), values);
  }

  private static Vector extreme(KernelCall rows, ValueOrder order, int sign) {
    VectorBuilder result = VectorBuilder.of(rows.type(), rows.size());
    for (int row = 0; row < rows.size(); row++) {
      Vector best = rows.argument(0);
      for (int i = 1; i < rows.arguments().size(); i++) {
        Vector next = rows.argument(i);
        if (!next.isNull(row)
            && (best.isNull(row) || sign * order.compare(next, row, best, row) > 0)) {
          best = next;
        }
      }
      result.appendFrom(best, row);
    }
    return result.build();
  }
}
