package dev.segue.planner.sql;

import dev.segue.expressions.FunctionCatalog;
import dev.segue.planner.graph.PlanNode;
import dev.segue.planner.sql.syntax.From;
import dev.segue.planner.sql.syntax.Located;
import dev.segue.planner.sql.syntax.Query;
import dev.segue.planner.sql.syntax.StandIns;
import dev.segue.planner.sql.syntax.Statement;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.type.Primitive;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Plans the subqueries in expressions: {@code in} and {@code exists} as semi and anti joins, and
 * the others as a {@link ScalarSubquery}.
 */
record Subqueries(Steps steps, FromPlanner from, List<Query.Select> queries) {

  /**
   * One {@code in} or {@code exists}.
   *
   * @param correlation what a row of the subquery must meet to count
   * @param comparisons for {@code in}, the equality of each column
   */
  private record Test(
      PlanNode rows, List<Located> correlation, List<Expression.Call> comparisons, int at) {
    List<Located> conditions(UnaryOperator<Expression> change) {
      return Stream.concat(
              correlation.stream(),
              comparisons.stream().map(each -> new Located(change.apply(each), at)))
          .toList();
    }
  }

  static void refuseIn(Located value, Statement statement) {
    value.value().find(Expression.Call.class).stream()
        .filter(StandIns::isSubquery)
        .findFirst()
        .ifPresent(
            reference -> {
              throw statement.error(
                  statement.positionOf(reference, value.at()),
                  "a subquery can stand only in `from`, `where`, `having` or a select list. Give its value a name in a subquery in `from`, and use that.");
            });
  }

  /** The rows that meet a resolved condition, which may hold subqueries. */
  PlanNode filter(PlanNode input, Namespace scope, Located written) {
    List<Located> rewritten = new ArrayList<>(List.of(written));
    PlanNode rows = withValues(input, scope, rewritten);
    Located condition = rewritten.get(0);
    boolean negated =
        condition.value() instanceof Expression.Call call && call.name().equals("not");
    Expression inner = negated ? condition.value().children().get(0) : condition.value();
    if (StandIns.isTest(inner)) {
      Test test = test((Expression.Call) inner, scope, condition.at());
      return negated ? failing(rows, test) : passing(rows, test);
    }

    return steps.filter(mark(rows, scope, rewritten), rewritten);
  }

  /**
   * As {@link #mark}, for only the subqueries that are inside aggregates, and so are needed before
   * the grouping.
   */
  PlanNode markInAggregates(PlanNode rows, Namespace scope, List<Located> values) {
    List<Located> written =
        values.stream()
            .flatMap(
                value ->
                    value.value().find(Expression.Call.class).stream()
                        .filter(call -> FunctionCatalog.aggregateOf(call).isPresent())
                        .map(value::with))
            .filter(Located::hasSubquery)
            .toList();
    List<Located> marked = new ArrayList<>(written);
    PlanNode result = mark(rows, scope, marked);
    Map<Expression, Expression> replacements = new HashMap<>();
    IntStream.range(0, written.size())
        .forEach(call -> replacements.put(written.get(call).value(), marked.get(call).value()));
    values.replaceAll(
        value -> value.with(steps.statement().rewrite(value.value(), replacements::get)));
    return result;
  }

  /** Adds a column with the result of each subquery in some expressions, and has those read it. */
  PlanNode mark(PlanNode input, Namespace scope, List<Located> values) {
    PlanNode rows = withValues(input, scope, values);
    Map<Expression, String> marks = new LinkedHashMap<>();
    values.replaceAll(
        value ->
            value.with(
                steps
                    .statement()
                    .rewrite(
                        value.value(),
                        node ->
                            StandIns.isTest(node)
                                ? new Expression.ColumnReference(
                                    marks.computeIfAbsent(
                                        node, unused -> from.freeName(null, "_found")))
                                : null)));

    PlanNode marked = rows;
    for (Map.Entry<Expression, String> mark : marks.entrySet()) {
      Test test =
          test(
              (Expression.Call) mark.getKey(),
              scope,
              steps.statement().positionOf(mark.getKey(), values.get(0).at()));
      List<PlanNode> parts =
          new ArrayList<>(
              List.of(
                  with(passing(marked, test), mark.getValue(), true, test),
                  with(failing(marked, test), mark.getValue(), false, test)));
      if (!test.comparisons().isEmpty()) {
        parts.add(
            with(
                undecided(unmatched(marked, test), test, From.Kind.SEMI),
                mark.getValue(),
                null,
                test));
      }
      marked = steps.graph().union(parts);
    }
    return marked;
  }

  private PlanNode withValues(PlanNode input, Namespace scope, List<Located> values) {
    Map<Expression, String> columns = new LinkedHashMap<>();
    values.replaceAll(value -> value.with(readingValues(value.value(), columns)));
    PlanNode rows = input;
    for (Map.Entry<Expression, String> column : columns.entrySet()) {
      Query.Select query = queries.get(StandIns.indexOf(column.getKey()));
      rows =
          new ScalarSubquery(
                  steps,
                  from,
                  query,
                  scope,
                  steps.statement().positionOf(column.getKey(), query.at()))
              .addTo(rows, column.getValue());
    }
    return rows;
  }

  /** An expression that reads a column for each subquery which stands for a value. */
  private Expression readingValues(Expression value, Map<Expression, String> columns) {
    return steps
        .statement()
        .rewrite(
            value,
            node -> {
              if (StandIns.isTest(node) && !StandIns.isExists(node)) {
                return new Expression.Call(
                    "in", readingValues(node.children().get(0), columns), node.children().get(1));
              }
              return StandIns.isValues(node)
                  ? new Expression.ColumnReference(
                      columns.computeIfAbsent(node, unused -> from.freeName(null, "_value")))
                  : null;
            });
  }

  private PlanNode passing(PlanNode rows, Test test) {
    return steps.join(rows, test.rows(), From.Kind.SEMI, test.conditions(same -> same), test.at());
  }

  private PlanNode unmatched(PlanNode rows, Test test) {
    return steps.join(rows, test.rows(), From.Kind.ANTI, test.conditions(same -> same), test.at());
  }

  private PlanNode failing(PlanNode rows, Test test) {
    return test.comparisons().isEmpty()
        ? unmatched(rows, test)
        : undecided(unmatched(rows, test), test, From.Kind.ANTI);
  }

  /**
   * Splits the rows that match nothing by whether a null makes {@code in} null for them, and not
   * false.
   */
  private PlanNode undecided(PlanNode rows, Test test, From.Kind kind) {
    PlanNode other = test.rows();
    if (other.output().bounded()
        && test.correlation().isEmpty()
        && test.comparisons().size() == 1) {
      // One row tells both whether the table is empty and whether it has a null.
      Expression hasValue =
          new Expression.Call("isnotnull", test.comparisons().get(0).arguments().get(1));
      other =
          steps.top(
              other,
              new Expression.Literal(Primitive.INT, 1),
              List.of(new Located(hasValue, test.at())),
              test.at());
    }
    return steps.join(
        rows,
        other,
        kind,
        test.conditions(
            same ->
                new Expression.Call(
                    "coalesce", same, new Expression.Literal(Primitive.BOOLEAN, true))),
        test.at());
  }

  private PlanNode with(PlanNode rows, String column, @Nullable Boolean result, Test test) {
    return steps.withColumns(
        rows,
        Map.of(column, new Located(new Expression.Literal(Primitive.BOOLEAN, result), test.at())));
  }

  private Test test(Expression.Call call, Namespace outer, int orElse) {
    boolean exists = StandIns.isExists(call);
    Expression reference = exists ? call : call.arguments().get(1);
    int at = steps.statement().positionOf(reference, orElse);
    FromPlanner.Correlated inner = from.plan(queries.get(StandIns.indexOf(reference)), outer);
    if (inner.items().stream().anyMatch(Located::hasAggregate)) {
      inner = aggregated(inner, at);
    }
    return new Test(
        inner.rows(),
        inner.correlation(),
        exists ? List.of() : comparisons(call.arguments().get(0), inner.items(), at),
        at);
  }

  /** The one row of a subquery whose items are aggregates. */
  private FromPlanner.Correlated aggregated(FromPlanner.Correlated inner, int at) {
    if (!inner.correlation().isEmpty()) {
      throw steps
          .statement()
          .error(
              at,
              "this subquery always gives one row. Compare with its value, as in `v = (select max(v) ...)`.");
    }
    Aggregates groups = new Aggregates(steps);
    List<Located> named =
        inner.items().stream()
            .map(groups::overGroups)
            .map(item -> item.with(Steps.named(item.value(), from.freeName(null, "_item"))))
            .toList();
    PlanNode rows = steps.select(groups.plan(inner.rows(), at), named, at);
    return new FromPlanner.Correlated(rows, List.of(), Steps.columnsOf(rows, at));
  }

  private List<Expression.Call> comparisons(Expression value, List<Located> columns, int at) {
    List<Expression> values =
        columns.size() > 1 && value instanceof Expression.Call row && row.name().equals("struct")
            ? row.arguments().stream()
                .map(field -> field instanceof Expression.Alias alias ? alias.value() : field)
                .toList()
            : List.of(value);
    if (values.size() != columns.size()) {
      throw steps
          .statement()
          .error(
              at,
              "`in` compares "
                  + values.size()
                  + " of its values with a subquery of "
                  + columns.size()
                  + " columns");
    }
    return IntStream.range(0, values.size())
        .mapToObj(index -> new Expression.Call("=", values.get(index), columns.get(index).value()))
        .toList();
  }
}
