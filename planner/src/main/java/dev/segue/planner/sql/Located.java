package dev.segue.planner.sql;

import dev.segue.spi.expression.Expression;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression, with its position in the query's text. */
record Located(Expression value, int at) {
  Located with(Expression replaced) {
    return new Located(replaced, at);
  }

  /** The conditions that {@code and} joins in this one. */
  List<Located> conjuncts() {
    return value instanceof Expression.Call call && call.name().equals("and")
        ? call.arguments().stream().flatMap(part -> with(part).conjuncts().stream()).toList()
        : List.of(this);
  }

  static List<Located> conjunctsOf(@Nullable Located condition) {
    return condition == null ? List.of() : condition.conjuncts();
  }

  /** The conjunction of one or more conditions. */
  static Located allOf(List<Located> conditions) {
    Located first = conditions.get(0);
    return conditions.size() == 1
        ? first
        : first.with(
            new Expression.Call(
                "and", conditions.stream().map(Located::value).toList(), false, null));
  }
}
