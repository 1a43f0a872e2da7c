package dev.segue.planner.sql;

import static java.util.Objects.requireNonNull;

import dev.segue.planner.graph.PlanNode;
import dev.segue.planner.sql.syntax.From;
import dev.segue.planner.sql.syntax.Located;
import dev.segue.planner.sql.syntax.Statement;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.option.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * Plans {@code asof join}, whose condition is equal keys and one comparison of event times.
 *
 * @param names gives a free name for a column
 */
record AsOfPlanner(Steps steps, From.Join join, UnaryOperator<String> names) {
  private static final String FORM =
      "an `asof join` takes equal keys and one comparison of event times, as in `on a.k = b.k and a.ts >= b.ts`";
  private static final Map<String, String> MIRRORED = Map.of("=", "=", "<=", ">=");

  PlanNode plan(PlanNode left, PlanNode right, List<Located> conditions) {
    Statement statement = steps.statement();
    int at = join.at();
    if (join.kind() != From.Kind.INNER && join.kind() != From.Kind.LEFT) {
      throw statement.error(at, "an `asof join` is inner or left");
    }
    Node.Entries properties = steps.how(join.kind(), at);
    List<Node> keys = new ArrayList<>();
    List<Located> ofLeft = Steps.columnsOf(left, at);
    List<Located> ofRight = Steps.columnsOf(right, at);
    for (Located condition : conditions) {
      Expression.Call call = leftFirst(condition, left, right);
      Expression here = call.arguments().get(0);
      Expression there = call.arguments().get(1);
      if (call.name().equals("=")) {
        String key = names.apply("_asof" + (keys.size() + 1));
        keys.add(statement.name(key, at));
        ofLeft.add(condition.with(Steps.named(here, key)));
        // A change stream's key is the first copy of its column.
        ofRight.add(0, condition.with(Steps.named(there, key)));
      } else if (properties.get("at") == null
          && here instanceof Expression.ColumnReference time
          && there instanceof Expression.ColumnReference since) {
        properties =
            properties
                .with("at", statement.name(time.name(), at))
                .with("since", statement.name(since.name(), at));
      } else {
        throw statement.error(statement.positionOf(call, condition.at()), FORM);
      }
    }
    if (properties.get("at") == null) {
      throw statement.error(at, FORM);
    }
    return steps.add(
        "asOfJoin",
        properties.with("keys", new Node.Items(keys, properties.location())),
        List.of(steps.select(left, ofLeft, at), steps.select(right, ofRight, at)),
        List.of(),
        at);
  }

  /** A condition as {@code left = right} or {@code left >= right}. */
  private Expression.Call leftFirst(Located condition, PlanNode left, PlanNode right) {
    if (condition.value() instanceof Expression.Call call && call.arguments().size() == 2) {
      Expression first = call.arguments().get(0);
      Expression second = call.arguments().get(1);
      if (MIRRORED.containsValue(call.name()) && isOver(first, left) && isOver(second, right)) {
        return call;
      } else if (MIRRORED.containsKey(call.name())
          && isOver(first, right)
          && isOver(second, left)) {
        return new Expression.Call(requireNonNull(MIRRORED.get(call.name())), second, first);
      }
    }
    throw steps
        .statement()
        .error(steps.statement().positionOf(condition.value(), condition.at()), FORM);
  }

  private static boolean isOver(Expression value, PlanNode side) {
    return value.find(Expression.ColumnReference.class).stream()
        .allMatch(column -> side.output().schema().find(column.name()) >= 0);
  }
}
