package dev.segue.planner.sql.syntax;

import static java.util.Objects.requireNonNull;

import dev.segue.expressions.FunctionCatalog;
import dev.segue.spi.expression.Conjunctions;
import dev.segue.spi.expression.Expression;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An expression, with its position in the query's text. */
public record Located(Expression value, int at) {
  public Located with(Expression replaced) {
    return new Located(replaced, at);
  }

  /**
   * Whether it aggregates its query's groups. The function of an {@code over} does not, but its
   * arguments may.
   */
  public boolean hasAggregate() {
    return hasAggregate(value);
  }

  public boolean hasWindowFunction() {
    return !value.find(Expression.Over.class).isEmpty();
  }

  public boolean hasSubquery() {
    return value.find(Expression.Call.class).stream().anyMatch(StandIns::isSubquery);
  }

  /** The conditions that {@code and} joins in one, if there is one. */
  public static List<Located> conjunctsOf(@Nullable Located condition) {
    return condition == null
        ? List.of()
        : Conjunctions.partsOf(condition.value).stream().map(condition::with).toList();
  }

  /** The conjunction of one or more conditions. */
  public static Located allOf(List<Located> conditions) {
    return conditions
        .get(0)
        .with(requireNonNull(Conjunctions.of(conditions.stream().map(Located::value).toList())));
  }

  private static boolean hasAggregate(Expression node) {
    if (node instanceof Expression.Over over) {
      return Stream.concat(over.function().children().stream(), over.children().stream().skip(1))
          .anyMatch(Located::hasAggregate);
    }
    return FunctionCatalog.aggregateOf(node).isPresent()
        || node.children().stream().anyMatch(Located::hasAggregate);
  }
}
