package dev.segue.planner.sql;

import dev.segue.expressions.function.ColumnNames;
import dev.segue.planner.graph.PlanNode;
import dev.segue.planner.sql.syntax.Located;
import dev.segue.planner.sql.syntax.Statement;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.type.Primitive;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Plans {@code rollup}, {@code cube} and {@code grouping sets} as one aggregate. It gets each row
 * once for each set, with null for the keys that the set lacks. As in Spark, a set's id has a bit
 * for each of those.
 */
final class GroupingSets {
  private final Statement statement;
  private final List<Expression> keys;
  private final List<Long> ids = new ArrayList<>();
  private final Located id;

  /** Each set lists positions in {@code written}. The id gets a new column. */
  GroupingSets(Statement statement, List<Located> written, List<List<Integer>> sets, Located id) {
    this.statement = statement;
    this.id = id;
    keys = written.stream().map(Located::value).distinct().toList();
    if (keys.size() > Long.SIZE) {
      throw statement.error(
          id.at(), "its grouping sets have more keys than the limit of " + Long.SIZE);
    }
    for (List<Integer> set : sets) {
      List<Expression> own = set.stream().map(key -> written.get(key).value()).toList();
      long lacking =
          keys.stream().filter(key -> !own.contains(key)).mapToLong(key -> 1L << bitOf(key)).sum();
      if (ids.contains(lacking)) {
        throw statement.error(
            id.at(), "two of its grouping sets have the same keys. Leave one out.");
      }
      ids.add(lacking);
    }
  }

  /** The column that tells a group's set. */
  Located id() {
    return id;
  }

  /** Each row once for each set. */
  PlanNode expand(Steps steps, PlanNode rows) {
    List<Located> items = Steps.columnsOf(rows, id.at());
    Expression all =
        new Expression.Call(
            "array", ids.stream().map(GroupingSets::literal).toArray(Expression[]::new));
    items.add(
        id.with(Steps.named(new Expression.Call("explode", all), ColumnNames.of(id.value()))));
    return steps.select(rows, items, id.at());
  }

  /** A key's value in the expanded rows. */
  Expression valueOf(Located key) {
    if (ids.stream().noneMatch(set -> (set >>> bitOf(key.value()) & 1) == 1)) {
      return key.value();
    } else if (Aggregates.isWindow(key.value())) {
      throw statement.error(
          key.at(),
          "a window must be in every grouping set, as in `group by window(ts, '1 hour'), rollup(a, b)`");
    }
    return new Expression.Call(
        "if",
        new Expression.Call("=", lacks(key.value()), literal(0)),
        key.value(),
        new Expression.Literal(Primitive.VOID, null));
  }

  /** The value of a call of {@code grouping} or {@code grouping_id}; null for any other node. */
  @Nullable Expression answer(Expression node, int at) {
    if (node instanceof Expression.Call call && call.name().equals("grouping")) {
      if (call.arguments().size() != 1 || !keys.contains(call.arguments().get(0))) {
        throw statement.error(
            statement.positionOf(node, at), "`grouping` takes one key of `group by`");
      }
      return new Expression.Cast(lacks(call.arguments().get(0)), Primitive.TINYINT, false);
    } else if (node instanceof Expression.Call call && call.name().equals("grouping_id")) {
      if (!call.arguments().isEmpty() && !call.arguments().equals(keys)) {
        throw statement.error(
            statement.positionOf(node, at),
            "`grouping_id` takes all the keys of `group by` in their order, or none");
      }
      return id.value();
    }
    return null;
  }

  /** 1 for the rows of a set that lacks a key, and else 0. */
  private Expression lacks(Expression key) {
    return new Expression.Call(
        "&",
        new Expression.Call(
            "shiftright", id.value(), new Expression.Literal(Primitive.INT, bitOf(key))),
        literal(1));
  }

  private int bitOf(Expression key) {
    return keys.size() - 1 - keys.indexOf(key);
  }

  private static Expression literal(long value) {
    return new Expression.Literal(Primitive.BIGINT, value);
  }
}
