package dev.segue.operators.join;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.operators.ordering.EpochNumbers;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Volatility;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Values;
import java.time.Duration;
import java.time.Period;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A comparison of times, rewritten as a sum that is at most zero, or less than zero if it is
 * strict.
 *
 * @param conjunct the part of the condition that it comes from
 * @param left the terms over the left side's own columns
 * @param constant in microseconds
 * @param isExact whether it says all that the comparison does, and not only something that follows
 *     from it
 */
record Inequality(
    Expression conjunct,
    List<Bound.Term> left,
    List<Bound.Term> right,
    long constant,
    boolean isStrict,
    boolean isExact) {
  private static final long DAY = Values.micros(Duration.ofDays(1));
  private static final int SHORTEST_MONTH_DAYS = 28;
  private static final int LONGEST_MONTH_DAYS = 31;

  /** The inequalities that a conjunct implies; none if it is no comparison of sums of times. */
  static List<Inequality> of(
      Expression conjunct, PairColumns columns, ExpressionCompiler compiler) {
    if (!(conjunct instanceof Expression.Call call)
        || !Set.of("<", "<=", ">", ">=").contains(call.name())) {
      return List.of();
    }
    if (call.arguments().stream()
            .map(operand -> compiler.compile(operand).type().isIntegral())
            .distinct()
            .count()
        > 1) {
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
      // A sum with months is exact only as one term, which cannot bound that term's own column.
      for (boolean splitsMonths : List.of(false, true)) {
        Sum sum = new Sum(columns, compiler, splitsMonths);
        if (!sum.add(distance == null ? lesser : distance, isAdded) || !sum.add(greater, false)) {
          return List.of();
        }
        found.add(
            new Inequality(
                conjunct,
                sum.left,
                sum.right,
                sum.constant,
                !call.name().endsWith("="),
                sum.isExact));
      }
    }
    return found.stream().distinct().toList();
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

  /** Where a value is known only within limits, this adds the least that it can be. */
  private static final class Sum {
    private final PairColumns columns;
    private final ExpressionCompiler compiler;
    private final List<Bound.Term> left = new ArrayList<>();
    private final List<Bound.Term> right = new ArrayList<>();
    private final boolean splitsMonths;
    private long constant;
    private boolean isExact = true;

    Sum(PairColumns columns, ExpressionCompiler compiler, boolean splitsMonths) {
      this.splitsMonths = splitsMonths;
      this.columns = columns;
      this.compiler = compiler;
    }

    /** Adds or subtracts a value, unless it cannot be split into terms of one side each. */
    boolean add(Expression value, boolean isAdded) {
      Set<Side> sides = columns.sidesOf(value);
      DataType type = compiler.compile(value).type();
      Expression rounded =
          EpochNumbers.unitOf(value) == EpochNumbers.SECOND ? value.children().get(0) : null;
      if (sides.isEmpty()) {
        return (type instanceof IntervalType || type.isIntegral())
            && value.find(Expression.ColumnReference.class).isEmpty()
            && !Volatility.varies(value)
            && addConstant(compiler.evaluateConstant(value).value(), isAdded);
      } else if (rounded != null && compiler.compile(rounded).type().isTimestamp()) {
        isExact = false;
        // Before 1970, some of these functions round up.
        constant = Bound.plus(constant, -EpochNumbers.SECOND);
        return add(rounded, isAdded);
      } else if (value instanceof Expression.Call call && isSum(call)) {
        return add(call.arguments().get(0), isAdded)
            && add(call.arguments().get(1), isAdded == call.name().equals("+"));
      } else if (sides.size() > 1 || !(countsMicros(type) || type == Primitive.DATE)) {
        return false;
      }
      Side side = sides.iterator().next();
      Expression own = columns.input(side).withFieldTime(columns.over(side, value));
      (side == Side.LEFT ? left : right)
          .add(new Bound.Term(type == Primitive.DATE ? asTimestamp(own) : own, isAdded));
      return true;
    }

    private boolean addConstant(@Nullable Object value, boolean isAdded) {
      int sign = isAdded ? 1 : -1;
      if (value instanceof Duration length) {
        constant = Bound.plus(constant, Values.micros(length.multipliedBy(sign)));
      } else if (value instanceof Period period) {
        long months = sign * period.toTotalMonths();
        constant =
            Bound.plus(
                constant,
                times(months * (months > 0 ? SHORTEST_MONTH_DAYS : LONGEST_MONTH_DAYS), DAY));
        isExact = false;
      } else if (value instanceof Integer || value instanceof Long) {
        constant =
            Bound.plus(constant, times(((Number) value).longValue(), sign * EpochNumbers.SECOND));
      } else {
        return false;
      }
      return true;
    }

    private boolean isSum(Expression.Call call) {
      if (!Set.of("+", "-").contains(call.name()) || call.arguments().size() != 2) {
        return false;
      }
      // Whole numbers count seconds, so they mix with nothing else.
      return call.arguments().stream()
              .allMatch(operand -> compiler.compile(operand).type().isIntegral())
          || call.arguments().stream().allMatch(this::isTimeOrLength);
    }

    private boolean isTimeOrLength(Expression operand) {
      DataType type = compiler.compile(operand).type();
      return countsMicros(type)
          || (splitsMonths && type instanceof IntervalType && columns.sidesOf(operand).isEmpty());
    }

    /** Multiplies without wrapping around. */
    private static long times(long count, long unit) {
      long most = Long.MAX_VALUE / Math.abs(unit);
      return Math.max(-most, Math.min(most, count)) * unit;
    }

    private static boolean countsMicros(DataType type) {
      return type.isTimestamp() || IntervalType.isDayTime(type);
    }
  }
}
