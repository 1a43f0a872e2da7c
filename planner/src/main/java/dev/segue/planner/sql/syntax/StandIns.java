package dev.segue.planner.sql.syntax;

import static java.util.Objects.requireNonNull;

import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.WindowDefinition;
import dev.segue.spi.type.Primitive;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Calls that stand in an expression for a subquery, a named window, or a comparison of whole rows.
 * No query can spell their names.
 */
public final class StandIns {
  private static final String VALUES = "subquery()";
  private static final String EXISTS = "exists()";
  private static final String WINDOW = "window()";

  private static final String SAME_ROW = "sameRow()";

  private StandIns() {}

  /** What stands for one of a {@code select}'s subqueries. */
  static Expression subquery(int index, boolean exists) {
    return new Expression.Call(
        exists ? EXISTS : VALUES, new Expression.Literal(Primitive.INT, index));
  }

  /** What stands for a window's name, as its only partition key, until its definition is known. */
  static Expression window(String name) {
    return new Expression.Call(WINDOW, new Expression.Literal(Primitive.STRING, name));
  }

  /** The condition of the join that an operator such as {@code except} stands for. */
  static Expression sameRow(String operator) {
    return new Expression.Call(SAME_ROW, new Expression.Literal(Primitive.STRING, operator));
  }

  /** The operator that a join stands for; null if it was written as a join. */
  public static @Nullable String operatorOf(From.Join join) {
    return join.on() != null && calls(join.on().value(), SAME_ROW)
        ? (String) argumentOf(join.on().value())
        : null;
  }

  public static boolean isSubquery(Expression node) {
    return isExists(node) || calls(node, VALUES);
  }

  public static boolean isExists(Expression node) {
    return calls(node, EXISTS);
  }

  /**
   * Whether a node stands for a subquery's values: those after {@code in}, or else its only one.
   */
  public static boolean isValues(Expression node) {
    return calls(node, VALUES);
  }

  /** Whether a node is an {@code exists}, or an {@code in} with a subquery. */
  public static boolean isTest(Expression node) {
    return isExists(node)
        || (calls(node, "in")
            && node.children().size() == 2
            && calls(node.children().get(1), VALUES));
  }

  /** A subquery's place among those of its {@code select}. */
  public static int indexOf(Expression subquery) {
    return (Integer) argumentOf(subquery);
  }

  /** The name that a window was given by; null if it was written out. */
  public static @Nullable String nameOf(WindowDefinition window) {
    List<Expression> keys = window.partitionBy();
    return !keys.isEmpty() && calls(keys.get(0), WINDOW) ? (String) argumentOf(keys.get(0)) : null;
  }

  private static boolean calls(Expression node, String name) {
    return node instanceof Expression.Call call && call.name().equals(name);
  }

  private static Object argumentOf(Expression standIn) {
    return requireNonNull(((Expression.Literal) standIn.children().get(0)).value());
  }
}
