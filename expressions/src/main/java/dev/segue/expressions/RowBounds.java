package dev.segue.expressions;

import dev.segue.spi.expression.Expression;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Vector;
import java.util.List;
import java.util.Set;

/**
 * Tests conditions against the least and greatest values of unread rows. It runs the comparisons'
 * own kernels on those bounds, so that types and time zones behave as they do in a filter.
 *
 * @param bounds two rows, with each column's least and greatest value, or nulls if unknown
 */
public record RowBounds(ExpressionCompiler compiler, Batch bounds) {
  /** The functions that may make a constant. Others could be random, or a user's. */
  private static final Set<String> STEADY =
      Set.of("+", "-", "*", "to_date", "to_timestamp", "current_timestamp", "now");

  /** False only if the condition cannot be true for any of the rows. */
  public boolean mayMeet(Expression condition) {
    if (!(condition instanceof Expression.Call call)) {
      return true;
    }
    List<Expression> operands = call.arguments();
    return switch (call.name()) {
      case "and" -> operands.stream().allMatch(this::mayMeet);
      case "or" -> operands.stream().anyMatch(this::mayMeet);
      case "<", "<=", ">", ">=" -> mayCompare(call.name(), operands.get(0), operands.get(1));
      case "=" -> mayLieBetween(operands.get(0), operands.get(1), operands.get(1));
      case "between" ->
          !haveOneType(operands.subList(1, 3))
              || mayLieBetween(operands.get(0), operands.get(1), operands.get(2));
      case "in" -> mayBeAmong(operands.get(0), operands.subList(1, operands.size()));
      default -> true;
    };
  }

  private boolean mayBeAmong(Expression value, List<Expression> choices) {
    return !haveOneType(choices)
        || choices.stream().anyMatch(choice -> mayLieBetween(value, choice, choice));
  }

  private boolean mayLieBetween(Expression value, Expression least, Expression most) {
    return mayCompare(">=", value, least) && mayCompare("<=", value, most);
  }

  /** A column's comparison with a constant holds for one of its bounds, if for any value. */
  private boolean mayCompare(String operator, Expression left, Expression right) {
    if (!(isBounded(left) && isConstant(right)) && !(isConstant(left) && isBounded(right))) {
      return true;
    }
    Vector holds = compiler.compile(new Expression.Call(operator, left, right)).evaluate(bounds);
    return Boolean.TRUE.equals(holds.value(0)) || Boolean.TRUE.equals(holds.value(1));
  }

  private boolean isBounded(Expression operand) {
    return operand instanceof Expression.ColumnReference
        && compiler.compile(operand).evaluate(bounds).value(0) != null;
  }

  /** Mixed types are widened together, which comparing one by one would miss. */
  private boolean haveOneType(List<Expression> operands) {
    return operands.stream().map(each -> compiler.compile(each).type()).distinct().count() == 1;
  }

  private static boolean isConstant(Expression operand) {
    return operand.find(Expression.ColumnReference.class).isEmpty()
        && operand.find(Expression.Call.class).stream()
            .allMatch(call -> STEADY.contains(call.name()));
  }
}
