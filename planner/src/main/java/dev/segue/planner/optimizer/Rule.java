package dev.segue.planner.optimizer;

import dev.segue.planner.graph.PlanNode;
import dev.segue.spi.expression.Expression;
import java.util.Optional;

/** One rewrite. The optimizer offers it each node, inputs first, until no rule applies. */
interface Rule {
  /** A node that gives the same rows and columns, or empty if the rule does not apply. */
  Optional<PlanNode> apply(PlanNode node, Context context);

  /** What a rule may ask. */
  interface Context {
    /**
     * Whether several nodes read a node, so that a change for one of them would reach the others.
     */
    boolean isShared(PlanNode node);

    /** Whether a step with state reads a node's rows. */
    boolean feedsState(PlanNode node);

    /** A new filter that stands in for another, with the rules applied to it. */
    PlanNode filter(PlanNode original, Expression condition, PlanNode input);
  }
}
