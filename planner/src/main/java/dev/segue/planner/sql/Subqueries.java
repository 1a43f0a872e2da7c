package dev.segue.planner.sql;

import static java.util.Objects.requireNonNull;

import dev.segue.planner.graph.PlanNode;
import dev.segue.planner.sql.syntax.From;
import dev.segue.planner.sql.syntax.Located;
import dev.segue.planner.sql.syntax.Query;
import dev.segue.planner.sql.syntax.StandIns;
import dev.segue.planner.sql.syntax.Statement;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Volatility;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.type.Primitive;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans {@code in} and {@code exists} as semi and anti joins. */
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
                  "a subquery can stand only in `from`, or after `in` or `exists` in `where` or a select list. For its value, join it.");
            });
  }

  /** The rows that meet a resolved condition, which may hold subqueries. */
  PlanNode filter(PlanNode rows, Namespace scope, Located condition) {
    boolean negated =
        condition.value() instanceof Expression.Call call && call.name().equals("not");
    Expression inner = negated ? condition.value().children().get(0) : condition.value();
    if (StandIns.isTest(inner)) {
      Test test = test((Expression.Call) inner, scope, condition.at());
      return negated ? failing(rows, test) : passing(rows, test);
    }
    List<Located> rewritten = new ArrayList<>(List.of(condition));
    return steps.filter(mark(rows, scope, rewritten), rewritten);
  }

  /** Adds a column with the result of each test in some expressions, and has those read it. */
  PlanNode mark(PlanNode rows, Namespace scope, List<Located> values) {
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
    values.forEach(value -> refuseIn(value, steps.statement()));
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
    Query.Select query = queries.get(StandIns.indexOf(reference));
    FromPlanner.Relation inner = from.plan(query.from(), List.of());
    Resolver resolver =
        new Resolver(steps.statement(), new Namespace(inner.scope().columns(), outer));
    Map<Boolean, List<Located>> byOwn =
        Located.conjunctsOf(query.where()).stream()
            .map(resolver::resolve)
            .collect(
                Collectors.partitioningBy(
                    condition -> isOver(condition.value(), inner.rows().output())));
    List<SelectList.Output> columns =
        new SelectList(resolver, query.items(), UnaryOperator.identity()).outputs();
    return new Test(
        steps.filter(inner.rows(), requireNonNull(byOwn.get(true))),
        requireNonNull(byOwn.get(false)),
        exists ? List.of() : comparisons(call.arguments().get(0), columns, at),
        at);
  }

  private List<Expression.Call> comparisons(
      Expression value, List<SelectList.Output> columns, int at) {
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
        .mapToObj(
            index ->
                new Expression.Call("=", values.get(index), columns.get(index).value().value()))
        .toList();
  }

  /**
   * Whether a condition can be tested on a subquery's rows alone. A static table is read once, so
   * it has no clock.
   */
  private static boolean isOver(Expression condition, StreamType rows) {
    return condition.find(Expression.Variable.class).isEmpty()
        && !(rows.bounded() && Volatility.varies(condition))
        && condition.find(Expression.ColumnReference.class).stream()
            .allMatch(column -> rows.schema().find(column.name()) >= 0);
  }
}
