package dev.segue.planner.sql;

import dev.segue.planner.graph.PlanNode;
import dev.segue.planner.sql.syntax.Located;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Volatility;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/**
 * Draws each random item of a select list once for a row, however often its alias or its ordinal is
 * used. Such an item is marked with a name, and gets a column of that name if it is used again.
 */
final class RandomItems {
  private final Steps steps;
  private final UnaryOperator<String> names;
  private final Set<String> marks = new HashSet<>();

  /** {@code names} gives a free name for each new column. */
  RandomItems(Steps steps, UnaryOperator<String> names) {
    this.steps = steps;
    this.names = names;
  }

  Located mark(Located item) {
    if (!Volatility.isRandom(item.value()) || item.hasWindowFunction()) {
      return item;
    }
    String name = names.apply("_draw");
    marks.add(name);
    return item.with(new Expression.Alias(item.value(), List.of(name)));
  }

  Located unmarked(Located value) {
    return replace(value, (name, item) -> item.value());
  }

  /** Adds a column for each item that some clauses use more than once, and has them read it. */
  PlanNode plan(PlanNode rows, List<List<Located>> clauses) {
    List<String> uses =
        clauses.stream()
            .flatMap(List::stream)
            .flatMap(value -> value.value().find(Expression.Alias.class).stream())
            .map(alias -> alias.names().get(0))
            .toList();
    Map<String, Located> columns = new LinkedHashMap<>();
    BiFunction<String, Located, Expression> drawn =
        (name, item) -> {
          if (Collections.frequency(uses, name) == 1) {
            return item.value();
          }
          columns.putIfAbsent(name, item);
          return new Expression.ColumnReference(name);
        };
    clauses.forEach(clause -> clause.replaceAll(value -> replace(value, drawn)));
    return steps.withColumns(rows, columns);
  }

  /** Replaces the marked items in a value, inner ones first. */
  private Located replace(Located value, BiFunction<String, Located, Expression> replacement) {
    return value.with(
        steps
            .statement()
            .rewrite(
                value.value(),
                node ->
                    node instanceof Expression.Alias alias && marks.contains(alias.names().get(0))
                        ? replacement.apply(
                            alias.names().get(0), replace(value.with(alias.value()), replacement))
                        : null));
  }
}
