package dev.segue.spi.expression;

import java.util.List;
import java.util.Set;

/**
 * How operators appear in a {@link Expression.Call}.
 *
 * <ul>
 *   <li>{@code + - * / % div = != < <= > >= <=> & | ^ << >> >>>} take two arguments; {@code -} and
 *       {@code +} also take one, as {@code ~} does.
 *   <li>{@code and}, {@code or} and {@code ||} take two or more.
 *   <li>{@code not}, {@code isnull}, {@code isnotnull}, {@code in}, {@code between}, {@code like},
 *       {@code ilike} and {@code rlike} take their operands in written order. {@code a not in (b)}
 *       is {@code not} of {@code in}.
 *   <li>{@code a like any (b, c)} is {@code like_any} of all three, and likewise with {@code all}
 *       and {@code ilike}.
 *   <li>The sort orders of a {@code within group} are a call's last arguments.
 *   <li>A unit, as in {@code extract(year from ts)}, is text.
 *   <li>{@code case} takes conditions and values in pairs, then the {@code else} value if there is
 *       one.
 *   <li>A long chain of one precedence is flat, so that no walk of the tree runs deep. Its name
 *       lists its operators, as in {@code + - +}, and they apply from the left.
 * </ul>
 */
public final class Operators {
  /** {@code a[i]}. */
  public static final String SUBSCRIPT = "[]";

  /** {@code case a when ...}: the subject, then the arguments of a {@code case}. */
  public static final String CASE_OF = "case_of()";

  static final Set<String> COMPARISONS = Set.of("=", "!=", "<", "<=", ">", ">=", "<=>");
  static final Set<String> SHIFTS = Set.of("<<", ">>", ">>>");
  static final Set<String> ADDITIVE = Set.of("+", "-", "||");
  static final Set<String> MULTIPLICATIVE = Set.of("*", "/", "%", "div");

  /** The words that must be in backticks to name a column. */
  static final Set<String> RESERVED =
      Set.of(
          "and",
          "or",
          "not",
          "null",
          "true",
          "false",
          "case",
          "when",
          "then",
          "else",
          "as",
          "distinct",
          "is",
          "in",
          "between");

  private static final int LONGEST_NESTED_CHAIN = 8;

  private Operators() {}

  /** The operators between the arguments of a flat chain, or none if the call is not one. */
  public static List<String> ofChain(Expression.Call call) {
    return call.name().indexOf(' ') < 0 ? List.of() : List.of(call.name().split(" ", -1));
  }

  /** Joins operands from the left. */
  static Expression chain(List<String> operators, List<Expression> operands) {
    if (operators.size() > 1 && Set.copyOf(operators).equals(Set.of("||"))) {
      return new Expression.Call("||", List.copyOf(operands), false, null);
    }
    if (operators.size() > LONGEST_NESTED_CHAIN) {
      return new Expression.Call(String.join(" ", operators), List.copyOf(operands), false, null);
    }
    Expression result = operands.get(0);
    for (int i = 0; i < operators.size(); i++) {
      result = new Expression.Call(operators.get(i), result, operands.get(i + 1));
    }
    return result;
  }
}
