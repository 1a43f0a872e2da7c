package dev.segue.planner.optimizer;

import dev.segue.planner.analysis.StepPlanner;
import dev.segue.planner.graph.NodeId;
import dev.segue.planner.graph.Operation;
import dev.segue.planner.graph.PlanGraph;
import dev.segue.planner.graph.PlanNode;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.option.Node;
import dev.segue.spi.step.Component;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Applies the rules to a plan. */
public final class Optimizer {
  private static final List<Rule> RULES =
      List.of(
          new PushFilterThroughProjection(),
          new PushFilterIntoBranches(),
          new PushFilterPastWatermark());

  private Optimizer() {}

  /** A plan with the same results. Columns are pruned after this, by {@link ColumnPruner}. */
  public static PlanGraph optimize(PlanGraph plan, StepPlanner steps) {
    return plan.transform(new Pass(plan, steps)::rewrite);
  }

  private static final class Pass implements Rule.Context {
    private final StepPlanner steps;
    private final Set<NodeId> shared = new HashSet<>();
    private final Set<NodeId> feedingState = new HashSet<>();

    Pass(PlanGraph plan, StepPlanner steps) {
      this.steps = steps;
      for (PlanNode node : plan.nodesFromRoots()) {
        if (plan.isShared(node)) {
          shared.add(node.id());
        }
        if (node.keepsState() || feedsState(node)) {
          node.inputs().forEach(input -> feedingState.add(input.id()));
        }
      }
    }

    PlanNode rewrite(PlanNode node) {
      // A filter over changes gives deletes, which it would not do among a history's plain rows.
      if (node.output().changes() != null) {
        return node;
      }
      for (Rule rule : RULES) {
        Optional<PlanNode> replacement = rule.apply(node, this);
        if (replacement.isPresent()) {
          if (isShared(node)) {
            shared.add(replacement.get().id());
          }
          return rewrite(replacement.get());
        }
      }
      return node;
    }

    @Override
    public boolean isShared(PlanNode node) {
      return shared.contains(node.id());
    }

    @Override
    public boolean feedsState(PlanNode node) {
      return feedingState.contains(node.id());
    }

    @Override
    public PlanNode filter(PlanNode original, Expression condition, PlanNode input) {
      Operation.Apply old = original.operation(Operation.Apply.class);
      Component filter =
          new Component("filter", new Node.Attached(condition, old.step().location()));
      return rewrite(
          steps.plan(
              filter, List.of(input), old.scope(), old.owner(), old.step().request().mode()));
    }
  }
}
