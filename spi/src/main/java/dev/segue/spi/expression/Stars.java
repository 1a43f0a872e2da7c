package dev.segue.spi.expression;

import dev.segue.spi.expression.Expression.Call;
import dev.segue.spi.expression.Expression.ColumnReference;
import dev.segue.spi.expression.Expression.Star;
import dev.segue.spi.type.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Replaces {@code *} with the columns that it stands for. */
public final class Stars {
  private static final Set<String> KEYWORDS = Set.of("and", "or", "not", "case", "between", "div");

  private Stars() {}

  /** An expression in which each function that takes {@code *} names the columns instead. */
  public static Expression expand(Expression expression, StructType columns) {
    return expression.transform(
        node -> node instanceof Call call ? expand(call, star -> columnsOf(star, columns)) : node);
  }

  /** A call with each star among its own arguments replaced. An operator takes no star. */
  public static Call expand(Call call, Function<Star, List<Expression>> expansion) {
    if (countsRows(call) || !call.name().matches("\\w+") || KEYWORDS.contains(call.name())) {
      return call;
    }
    List<Expression> arguments = new ArrayList<>();
    for (Expression argument : call.arguments()) {
      arguments.addAll(argument instanceof Star star ? expansion.apply(star) : List.of(argument));
    }
    return new Call(call.name(), List.copyOf(arguments), call.distinct(), call.filter());
  }

  /** Whether a call is {@code count(*)}, whose star stands for no column. */
  public static boolean countsRows(Call call) {
    return call.name().equals("count")
        && !call.distinct()
        && call.arguments().equals(List.of(new Star(null)));
  }

  /** A struct's star stays, since it names its column already. */
  private static List<Expression> columnsOf(Star star, StructType columns) {
    return star.base() == null
        ? columns.names().stream().<Expression>map(ColumnReference::new).toList()
        : List.of(star);
  }
}
