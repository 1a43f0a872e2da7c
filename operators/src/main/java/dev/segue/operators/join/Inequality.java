package dev.segue.operators.join;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Values;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * A comparison of times, rewritten as a sum that is at most zero, or less than zero if it is
 * strict.
 *
 * @param conjunct the part of the condition that it comes from
 * @param left the terms over the left side's own columns
 * @param constant in microseconds
 */
record Inequality(
    Expression conjunct,
    List<Bound.Term> left,
    List<Bound.Term> right,
    long constant,
    boolean isStrict) {
  /**
   * The inequalities that together say just what a conjunct does; none if it is no comparison of
   * sums of times.
   */
  static List<Inequality> of(
      Expression conjunct, PairColumns columns, ExpressionCompiler compiler) {
    if (!(conjunct instanceof Expression.Call call)
        || !Set.of("<", "<=", ">", ">=").contains(call.name())) {
      return List.of();
    }
    int first = call.name().startsWith("<") ? 0 : 1;
    Expression lesser = call.arguments().get(first);
    Expression greater = call.arguments().get(1 - first);
    Expression distance =
        lesser instanceof Expression.Call abs && abs.name().equals("abs")
            ? abs.arguments().get(0)
            : null;
    List<Inequality> found = new ArrayList<>();
    for (boolean isAdded : distance == null ? List.of(true) : List.of(true, false)) {
      Sum sum = new Sum(columns, compiler);
      if (!sum.add(distance == null ? lesser : distance, isAdded) || !sum.add(greater, false)) {
        return List.of();
      }
      found.add(
          new Inequality(conjunct, sum.left, sum.right, sum.constant, !call.name().endsWith("=")));
    }
    return found;
  }

  /**
   * A date or a text that is compared with a timestamp, as that. A plain timestamp stays
   * recognisable.
   */
  static Expression asTimestamp(Expression value) {
    return new Expression.Cast(value, Primitive.TIMESTAMP, false);
  }

  List<Bound.Term> termsOf(Side side) {
    return side == Side.LEFT ? left : right;
  }

  private static final class Sum {
    private final PairColumns columns;
    private final ExpressionCompiler compiler;
    private final List<Bound.Term> left = new ArrayList<>();
    private final List<Bound.Term> right = new ArrayList<>();
    private long constant;

    Sum(PairColumns columns, ExpressionCompiler compiler) {
      this.columns = columns;
      this.compiler = compiler;
    }

    /** Adds or subtracts a value, unless it cannot be split into terms of one side each. */
    boolean add(Expression value, boolean isAdded) {
      Set<Side> sides = columns.sidesOf(value);
      DataType type = compiler.compile(value).type();
      if (sides.isEmpty()) {
        if (IntervalType.isDayTime(type)
            && compiler.evaluateConstant(value).value() instanceof Duration length) {
          constant = Bound.plus(constant, Values.micros(isAdded ? length : length.negated()));
          return true;
        }
        return false;
      } else if (value instanceof Expression.Call call && isSum(call)) {
        return add(call.arguments().get(0), isAdded)
            && add(call.arguments().get(1), isAdded == call.name().equals("+"));
      } else if (sides.size() > 1 || !(countsMicros(type) || type == Primitive.DATE)) {
        return false;
      }
      Side side = sides.iterator().next();
      Expression own = columns.over(side, value);
      (side == Side.LEFT ? left : right)
          .add(new Bound.Term(type == Primitive.DATE ? asTimestamp(own) : own, isAdded));
      return true;
    }

    private boolean isSum(Expression.Call call) {
      return Set.of("+", "-").contains(call.name())
          && call.arguments().size() == 2
          && call.arguments().stream()
              .allMatch(operand -> countsMicros(compiler.compile(operand).type()));
    }

    private static boolean countsMicros(DataType type) {
      return type.isTimestamp() || IntervalType.isDayTime(type);
    }
  }
}
