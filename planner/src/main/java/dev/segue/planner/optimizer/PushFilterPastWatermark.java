package dev.segue.planner.optimizer;

import dev.segue.planner.graph.PlanNode;
import dev.segue.spi.step.RowEffect;
import java.util.List;
import java.util.Optional;

/**
 * Puts a filter before a watermark that no step with state follows. Elsewhere it stays: the rows
 * that it drops move the watermark, and so decide which others are late.
 */
final class PushFilterPastWatermark implements Rule {
  @Override
  public Optional<PlanNode> apply(PlanNode node, Context context) {
    return node.effect(RowEffect.Filters.class)
        .filter(filter -> isUnusedWatermark(node.input(), context))
        .map(
            filter ->
                node.input()
                    .withInputs(
                        List.of(context.filter(node, filter.condition(), node.input().input()))));
  }

  private static boolean isUnusedWatermark(PlanNode node, Context context) {
    return node.effect(RowEffect.MarksEventTime.class).isPresent()
        && !context.isShared(node)
        && !context.feedsState(node);
  }
}
