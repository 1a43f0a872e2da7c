package dev.segue.planner.sql;

import static java.util.Objects.requireNonNull;

import dev.segue.spi.expression.Conjunctions;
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
    return Conjunctions.partsOf(value).stream().map(this::with).toList();
  }

  static List<Located> conjunctsOf(@Nullable Located condition) {
    return condition == null ? List.of() : condition.conjuncts();
  }

  /** The conjunction of one or more conditions. */
  static Located allOf(List<Located> conditions) {
    return conditions
        .get(0)
        .with(requireNonNull(Conjunctions.of(conditions.stream().map(Located::value).toList())));
  }
}
