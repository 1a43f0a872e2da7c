package dev.segue.planner.optimizer;

import dev.segue.planner.graph.Operation;
import dev.segue.planner.graph.PlanNode;
import dev.segue.planner.graph.Reshape;
import dev.segue.planner.graph.Substitution;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.step.RowEffect;
import dev.segue.spi.type.StructType;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Puts a filter before the projections that only pass its columns on, so that they compute less.
 */
final class PushFilterThroughProjection implements Rule {
  @Override
  public Optional<PlanNode> apply(PlanNode node, Context context) {
    return node.effect(RowEffect.Filters.class)
        .flatMap(filter -> push(node, filter.condition(), context));
  }

  /** It passes them all at once, since planning a filter anew at each would take quadratic time. */
  private static Optional<PlanNode> push(PlanNode filter, Expression written, Context context) {
    Expression condition = Substitution.prepare(written, filter.output().schema());
    Deque<PlanNode> passed = new ArrayDeque<>();
    PlanNode below = filter.input();
    while (isProjection(below) && !context.isShared(below)) {
      Optional<Expression> renamed = beforeProjection(condition, below);
      if (renamed.isEmpty()) {
        break;
      }
      condition = renamed.get();
      passed.push(below);
      below = below.input();
    }
    if (passed.isEmpty()) {
      return Optional.empty();
    }
    PlanNode top = context.filter(filter, condition, below);
    for (PlanNode projection : passed) {
      top = projection.withInputs(List.of(top));
    }
    return Optional.of(top);
  }

  private static boolean isProjection(PlanNode node) {
    return node.operation() instanceof Reshape
        || node.operation() instanceof Operation.Named
        || node.effect(RowEffect.Projects.class).isPresent();
  }

  private static Optional<Expression> beforeProjection(Expression condition, PlanNode projection) {
    Map<String, Expression> names = new HashMap<>();
    StructType input = projection.input().output().all();
    for (Expression.ColumnReference column : condition.find(Expression.ColumnReference.class)) {
      int index = projection.output().all().find(column.name());
      if (index < 0
          || !(projection.derivation(0, index) instanceof Lineage.Copy copy)
          || input.find(input.name(copy.column())) != copy.column()) {
        return Optional.empty();
      }
      names.put(column.name(), new Expression.ColumnReference(input.name(copy.column())));
    }
    return Optional.of(Substitution.apply(condition, names));
  }
}
