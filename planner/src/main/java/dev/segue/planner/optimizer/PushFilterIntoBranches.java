package dev.segue.planner.optimizer;

import dev.segue.planner.graph.Operation;
import dev.segue.planner.graph.PlanNode;
import dev.segue.spi.step.RowEffect;
import java.util.Optional;

/** Gives each member of a union, and each child of a sequence, its own copy of a filter. */
final class PushFilterIntoBranches implements Rule {
  @Override
  public Optional<PlanNode> apply(PlanNode node, Context context) {
    return node.effect(RowEffect.Filters.class)
        .filter(filter -> hasBranches(node.input()) && !context.isShared(node.input()))
        .map(
            filter ->
                node.input()
                    .withInputs(
                        node.input().inputs().stream()
                            .map(branch -> context.filter(node, filter.condition(), branch))
                            .toList()));
  }

  private static boolean hasBranches(PlanNode node) {
    return node.operation() instanceof Operation.Union
        || node.operation() instanceof Operation.Sequence;
  }
}
