package dev.segue.planner.sql;

import dev.segue.expressions.FunctionCatalog;
import dev.segue.planner.graph.PlanNode;
import dev.segue.planner.sql.syntax.Located;
import dev.segue.planner.sql.syntax.Statement;
import dev.segue.spi.error.Names;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.ExpressionPrinter;
import dev.segue.spi.type.StructType;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Plans a {@code select}'s grouping. The step computes the bare aggregates, so an edit of the
 * expressions around them keeps its state.
 */
final class Aggregates {
  private final Steps steps;
  private final Statement statement;
  private final @Nullable GroupingSets sets;
  private final CanonicalForm canonical;
  private final Map<Expression, String> keyColumns = new HashMap<>();
  private final Map<Expression, Located> keys = new LinkedHashMap<>();
  private final Map<Expression, String> columns = new HashMap<>();
  private final Map<String, Located> calls = new LinkedHashMap<>();
  private final Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  Aggregates(
      Steps steps, List<Located> groupBy, @Nullable GroupingSets sets, CanonicalForm canonical) {
    this.canonical = canonical;
    this.steps = steps;
    this.sets = sets;
    statement = steps.statement();
    for (Located key : groupBy) {
      if (key.hasAggregate()) {
        throw statement.error(key.at(), "an aggregate cannot be a key of `group by`");
      }
      if (!keys.containsKey(key.value())) {
        String name =
            columnFor(
                key.value(),
                isWindow(key.value())
                    ? ((Expression.Call) key.value()).name()
                    : spell(key.value()));
        keyColumns.putIfAbsent(canonical.of(key.value()), name);
        Expression value = sets == null ? key.value() : sets.valueOf(key);
        keys.put(key.value(), isWindow(value) ? key : key.with(Steps.named(value, name)));
      }
    }
    if (sets != null) {
      keys.put(sets.id().value(), sets.id());
    }
  }

  /** One group of all the rows. */
  Aggregates(Steps steps) {
    this(steps, List.of(), null, new CanonicalForm(new StructType(List.of())));
  }

  static SegueException ungrouped(Statement statement, Expression.ColumnReference column, int at) {
    return statement.error(
        statement.positionOf(column, at),
        "`"
            + column.name()
            + "` is neither a key of `group by` nor inside an aggregate. Add it there, or use one such as `max`.");
  }

  /** Whether a key is a window of time, whose column has the function's name. */
  static boolean isWindow(Expression key) {
    return key instanceof Expression.Call call
        && (call.name().equals("window") || call.name().equals("session_window"));
  }

  boolean isKey(Expression value) {
    return keys.containsKey(value);
  }

  /** The columns of a scope that are keys, as columns of the groups. */
  Namespace keysOf(Namespace input) {
    return new Namespace(
        input.columns().stream()
            .filter(column -> isKey(column.value()))
            .map(
                column ->
                    new Namespace.Column(
                        column.qualifier(),
                        column.name(),
                        overGroups(column.value(), 0),
                        column.isMerged()))
            .toList());
  }

  /** An expression over the input, as one over the groups. */
  Located overGroups(Located value) {
    return value.with(overGroups(value.value(), value.at()));
  }

  /** The groups, with every aggregate that {@link #overGroups} has met. */
  PlanNode plan(PlanNode rows, int at) {
    return steps.aggregate(
        sets == null ? rows : sets.expand(steps, rows), List.copyOf(keys.values()), calls, at);
  }

  private Expression overGroups(Expression value, int at) {
    return statement.rewrite(
        value,
        node -> {
          String known =
              columns.containsKey(node) ? columns.get(node) : keyColumns.get(canonical.of(node));
          if (known != null) {
            return new Expression.ColumnReference(known);
          } else if (node instanceof Expression.Over over) {
            Expression function = over.function().mapChildren(argument -> overGroups(argument, at));
            Expression.Over window =
                (Expression.Over)
                    new Expression.Over(new Expression.Star(null), over.window())
                        .mapChildren(part -> overGroups(part, at));
            return new Expression.Over(function, window.window());
          } else if (FunctionCatalog.aggregateOf(node).isPresent()) {
            String name = columnFor(node, spell(node));
            calls.put(name, new Located(node, at));
            return new Expression.ColumnReference(name);
          } else if (node instanceof Expression.ColumnReference column) {
            throw ungrouped(statement, column, at);
          }
          return sets == null ? null : sets.answer(node, at);
        });
  }

  private String columnFor(Expression value, String wanted) {
    String name = Names.free(wanted, taken::add);
    columns.put(value, name);
    return name;
  }

  private static String spell(Expression value) {
    return value instanceof Expression.ColumnReference column
        ? column.name()
        : ExpressionPrinter.print(value);
  }
}
