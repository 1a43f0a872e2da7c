package dev.segue.planner.sql;

import static java.util.Objects.requireNonNull;

import dev.segue.planner.graph.PlanNode;
import dev.segue.planner.sql.syntax.Located;
import dev.segue.planner.sql.syntax.Statement;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.ExpressionPrinter;
import dev.segue.spi.option.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Plans a {@code select}'s window functions and its {@code qualify}. A limited rank that is not in
 * event-time order is {@code top} with {@code per}.
 */
final class WindowPlanner {
  private final Steps steps;
  private final Statement statement;
  private final UnaryOperator<String> names;
  private final Map<Expression, String> columns = new HashMap<>();
  private final Map<String, Located> functions = new LinkedHashMap<>();
  private final List<Located> conditions;
  private final @Nullable RankLimit limit;
  private final PlanNode input;

  /** {@code names} gives a free name for each new column. */
  WindowPlanner(Steps steps, PlanNode input, List<Located> qualify, UnaryOperator<String> names) {
    this.steps = steps;
    this.statement = steps.statement();
    this.input = input;
    this.names = names;
    conditions = new ArrayList<>(qualify);
    limit =
        qualify.stream()
            .flatMap(condition -> RankLimit.in(condition.value()).stream())
            .filter(
                each ->
                    RankLimit.isRanking(each.rank())
                        && !isInTimeOrder((Expression.Over) each.rank()))
            .findFirst()
            .orElse(null);
    if (limit != null) {
      columns.put(limit.rank(), names.apply(ChangeKeys.RANK));
      conditions.removeIf(
          condition ->
              limit.isExact() && RankLimit.in(condition.value()).equals(Optional.of(limit)));
    }
    conditions.replaceAll(this::afterWindows);
  }

  /** An expression that reads each window function's result from its column. */
  Located afterWindows(Located value) {
    return value.with(
        statement.rewrite(
            value.value(),
            node -> {
              if (node instanceof Expression.Over && !columns.containsKey(node)) {
                String name = names.apply("_window");
                columns.put(node, name);
                functions.put(name, new Located(node, statement.positionOf(node, value.at())));
              }
              return node instanceof Expression.Over
                  ? new Expression.ColumnReference(requireNonNull(columns.get(node)))
                  : null;
            }));
  }

  /** The rows that qualify, with every function that {@link #afterWindows} has met. */
  PlanNode plan(int at) {
    functions.values().forEach(this::refuseUnlimitedRank);
    PlanNode rows = steps.withColumns(input, functions);
    return steps.filter(
        limit == null ? rows : top(rows, limit, statement.positionOf(limit.rank(), at)),
        conditions);
  }

  private PlanNode top(PlanNode rows, RankLimit first, int at) {
    Expression.Over over = (Expression.Over) first.rank();
    Map<String, Located> computed = new LinkedHashMap<>();
    List<Located> per = new ArrayList<>();
    for (Expression key : over.window().partitionBy()) {
      String name =
          key instanceof Expression.ColumnReference column
              ? column.name()
              : names.apply(ExpressionPrinter.print(key));
      if (!(key instanceof Expression.ColumnReference)) {
        computed.put(name, new Located(key, at));
        columns.put(key, name);
      }
      per.add(new Located(new Expression.ColumnReference(name), at));
    }
    List<Located> order =
        over.window().orderBy().stream().map(key -> new Located(key, at)).toList();
    Node properties =
        statement
            .properties(at)
            .with("n", statement.attach(first.count(), at))
            .with("per", statement.attach(per, at))
            .with("orderBy", statement.attach(order, at))
            .with("rank", statement.name(requireNonNull(columns.get(over)), at))
            .with("ties", Node.scalar(((Expression.Call) over.function()).name().equals("rank")));
    return steps.add("top", properties, List.of(steps.withColumns(rows, computed)), order, at);
  }

  /**
   * An item that repeats a computed partition key reads that key's column, and so keeps the key of
   * the changes.
   */
  Located withPartitionKeys(Located item) {
    return columns.containsKey(item.value())
        ? item.with(new Expression.ColumnReference(requireNonNull(columns.get(item.value()))))
        : item;
  }

  private void refuseUnlimitedRank(Located function) {
    Expression.Over over = (Expression.Over) function.value();
    if (isInTimeOrder(over)) {
      return;
    }
    if (RankLimit.isRanking(over)) {
      throw statement.error(
          function.at(),
          limit == null
              ? "a later row could change any rank in this order, so a stream keeps only the first ones. Add a condition such as `qualify rank <= 10` on it, in this query or the one just around it, or order by an event time with a `watermark`."
              : "one `select` can have only one rank that is not in event-time order. Rank the first one's rows in an outer query.");
    } else if (over.function().equals(new Expression.Call("dense_rank"))) {
      throw statement.error(
          function.at(),
          "`dense_rank()` needs the order of an event time with a `watermark`. In another order, use `rank()` or `row_number()` with a limit such as `qualify rank <= 10`.");
    }
  }

  private boolean isInTimeOrder(Expression.Over over) {
    List<Expression> order = over.window().orderBy();
    if (order.isEmpty()
        || (order.get(0) instanceof Expression.Ordering ordering && ordering.descending())) {
      return false;
    }
    Expression first =
        order.get(0) instanceof Expression.Ordering ordering ? ordering.value() : order.get(0);

    return input.output().changes() == null && input.output().isEventTime(first);
  }
}
