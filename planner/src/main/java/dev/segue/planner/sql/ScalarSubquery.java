package dev.segue.planner.sql;

import dev.segue.expressions.FunctionCatalog;
import dev.segue.expressions.cast.Coercion;
import dev.segue.planner.graph.PlanNode;
import dev.segue.planner.sql.syntax.From;
import dev.segue.planner.sql.syntax.Located;
import dev.segue.planner.sql.syntax.Query;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Primitive;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Plans a subquery that stands for a value. Its static table is grouped by what it compares with
 * the outer row, and then joined. Its item is computed after that, so it may read the clock and the
 * outer row.
 */
final class ScalarSubquery {
  private static final Expression COUNT =
      new Expression.Call("count", new Expression.Literal(Primitive.INT, 1));
  private static final Expression NULL = new Expression.Literal(Primitive.VOID, null);

  private final Steps steps;
  private final FromPlanner from;
  private final Query.Select query;
  private final FromPlanner.Correlated inner;
  private final int at;
  private final Map<String, Located> calls = new LinkedHashMap<>();
  private final Map<String, Located> overNoRows = new LinkedHashMap<>();

  ScalarSubquery(Steps steps, FromPlanner from, Query.Select query, Namespace outer, int at) {
    this.steps = steps;
    this.from = from;
    this.query = query;
    this.at = at;
    inner = from.plan(query, outer);
  }

  /** Some rows, with the value as a new column. */
  PlanNode addTo(PlanNode rows, String column) {
    if (!inner.rows().output().bounded()) {
      throw steps
          .statement()
          .error(
              at,
              "the value of a subquery over a stream would keep changing. Read a static table here, or join the stream.");
    } else if (inner.items().size() != 1) {
      throw steps
          .statement()
          .error(
              at,
              "a subquery that stands for a value gives one column, but this has "
                  + inner.items().size());
    }
    List<Located> keys = new ArrayList<>();
    List<Located> matches = new ArrayList<>();
    List<Located> own = new ArrayList<>();
    for (Located condition : inner.correlation()) {
      if (columnsOf(condition.value()).allMatch(this::isOwn)) {
        own.add(condition);
      } else {
        matches.add(match(condition, rows, keys));
      }
    }
    Located item = inner.items().get(0);
    Expression value =
        item.hasAggregate()
            ? overAggregates(item.value(), !keys.isEmpty())
            : overOnlyRow(item.value());
    PlanNode table = steps.filter(inner.rows(), own);
    PlanNode joined =
        steps.join(rows, steps.aggregate(table, keys, calls, at), From.Kind.LEFT, matches, at);
    if (!overNoRows.isEmpty()) {
      PlanNode none =
          steps.filter(
              table, List.of(new Located(new Expression.Literal(Primitive.BOOLEAN, false), at)));
      joined =
          steps.join(
              joined,
              steps.aggregate(none, List.of(), overNoRows, at),
              From.Kind.LEFT,
              List.of(),
              at);
    }
    List<Located> items = Steps.columnsOf(rows, at);
    items.add(item.with(Steps.named(value, column)));
    return steps.select(joined, items, at);
  }

  /** Makes a key of the table's side of an equality, and gives the equality with that key. */
  private Located match(Located condition, PlanNode rows, List<Located> keys) {
    if (condition.value() instanceof Expression.Call call
        && (call.name().equals("=") || call.name().equals("<=>"))) {
      for (int side = 0; side < 2; side++) {
        Expression here = call.arguments().get(side);
        Expression there = call.arguments().get(1 - side);
        if (columnsOf(here).allMatch(this::isOwn) && columnsOf(there).noneMatch(this::isOwn)) {
          // Values that differ in the table's type, such as '1' and '01', may be equal in the
          // common one.
          DataType type = typeOf(here, inner.rows());
          DataType common = Coercion.common(type, typeOf(there, rows)).orElse(type);
          String name = from.freeName(null, "_match");
          keys.add(
              condition.with(
                  Steps.named(
                      common.equals(type) ? here : new Expression.Cast(here, common, false),
                      name)));
          return condition.with(
              new Expression.Call(call.name(), there, new Expression.ColumnReference(name)));
        }
      }
    }
    throw steps
        .statement()
        .error(
            steps.statement().positionOf(condition.value(), at),
            "a subquery that stands for a value can compare its rows with the outer one only by `=`. Write it as a join.");
  }

  /**
   * A row that matches no group gets each aggregate's result over no rows, which for a count is 0.
   */
  private Expression overAggregates(Expression item, boolean mayMatchNothing) {
    return steps
        .statement()
        .rewrite(
            item,
            node -> {
              if (FunctionCatalog.aggregateOf(node).isPresent()) {
                Expression result = add(node, calls);
                return mayMatchNothing
                    ? new Expression.Call("coalesce", result, add(node, overNoRows))
                    : result;
              } else if (node instanceof Expression.ColumnReference column && isOwn(column)) {
                throw Aggregates.ungrouped(steps.statement(), column, at);
              }
              return null;
            });
  }

  private Expression overOnlyRow(Expression item) {
    Expression count =
        add(
            query.distinct()
                ? new Expression.Call(
                    "count", List.of(new Expression.Call("struct", item)), true, null)
                : COUNT,
            calls);
    Expression one = new Expression.Literal(Primitive.INT, 1);
    return new Expression.Call(
        "case",
        new Expression.Call("=", count, one),
        steps
            .statement()
            .rewrite(
                item,
                node ->
                    node instanceof Expression.ColumnReference column && isOwn(column)
                        ? add(new Expression.Call("first", column), calls)
                        : null),
        new Expression.Call(">", count, one),
        new Expression.Call(
            "raise_error",
            new Expression.Literal(
                Primitive.STRING, "a subquery that stands for a value gave more than one row")),
        NULL);
  }

  private Expression add(Expression call, Map<String, Located> aggregates) {
    String name = from.freeName(null, "_aggregate");
    aggregates.put(name, new Located(call, at));
    return new Expression.ColumnReference(name);
  }

  private DataType typeOf(Expression value, PlanNode rows) {
    return steps.select(rows, List.of(new Located(value, at)), at).output().schema().type(0);
  }

  private boolean isOwn(Expression.ColumnReference column) {
    return inner.rows().output().schema().find(column.name()) >= 0;
  }

  private static Stream<Expression.ColumnReference> columnsOf(Expression value) {
    return value.find(Expression.ColumnReference.class).stream();
  }
}
