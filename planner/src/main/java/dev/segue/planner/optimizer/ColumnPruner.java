package dev.segue.planner.optimizer;

import dev.segue.planner.context.PlannerContext;
import dev.segue.planner.context.StepRequest;
import dev.segue.planner.graph.NodeId;
import dev.segue.planner.graph.Operation;
import dev.segue.planner.graph.PlanGraph;
import dev.segue.planner.graph.PlanNode;
import dev.segue.planner.graph.Reshape;
import dev.segue.planner.graph.Step;
import dev.segue.planner.graph.Substitution;
import dev.segue.planner.graph.Summarise;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Stars;
import dev.segue.spi.expression.Volatility;
import dev.segue.spi.source.Projection;
import dev.segue.spi.step.Changes;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.step.RowEffect;
import dev.segue.spi.step.StatePlan;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * Finds which columns the outputs need, so that sources read and steps compute no others. Nodes
 * keep their shape: an unused column is a stand-in that costs nothing.
 */
public final class ColumnPruner {
  private final PlanGraph plan;
  private final boolean keepsRejects;
  private final Map<NodeId, BitSet> used = new HashMap<>();

  private ColumnPruner(PlanGraph plan, boolean keepsRejects) {
    this.plan = plan;
    this.keepsRejects = keepsRejects;
  }

  /** Prunes a job's plan, all of whose outputs' columns are used. */
  public static PlanGraph prune(PlanGraph plan, boolean keepsRejects, PlannerContext context) {
    ColumnPruner pruner = new ColumnPruner(plan, keepsRejects);
    plan.roots().forEach(root -> pruner.usedOf(root).set(0, root.output().schema().size()));
    return pruner.prune(context);
  }

  /** Prunes the nodes that give some columns of one, outside any batch. */
  public static PlanNode prune(PlanNode node, Collection<Integer> columns, PlannerContext context) {
    ColumnPruner pruner = new ColumnPruner(PlanGraph.below(node), false);
    columns.forEach(pruner.usedOf(node)::set);
    return pruner.prune(context).roots().get(0);
  }

  private PlanGraph prune(PlannerContext context) {
    do {
      plan.nodesFromRoots().forEach(this::markInputs);
    } while (feedBack());
    boolean positions = keepsRejects || !plan.nodes(ColumnPruner::usesPositions).isEmpty();
    UnusedFields fields = new UnusedFields(plan, this::usedOf);
    return plan.transform(node -> pruned(node, positions, fields, context));
  }

  private static boolean usesPositions(PlanNode node) {
    return node.keepsState()
        || node.effect(RowEffect.UsesPositions.class).isPresent()
        || (node.operation() instanceof Operation.Apply apply
            && apply.lineage().reads().stream()
                .anyMatch(read -> read.value().equals(Volatility.WHOLE_ROW)));
  }

  private BitSet usedOf(PlanNode node) {
    return used.computeIfAbsent(node.id(), unused -> new BitSet());
  }

  private void markInputs(PlanNode node) {
    Changes changes = node.output().changes();
    if (changes != null) {
      changes.key().forEach(usedOf(node)::set);
    }
    for (int input = 0; input < node.inputs().size(); input++) {
      BitSet read = usedOf(node.inputs().get(input));
      BitSet wanted = usedOf(node);
      for (int column = wanted.nextSetBit(0); column >= 0; column = wanted.nextSetBit(column + 1)) {
        Lineage.Derivation derivation = node.derivation(input, column);
        if (derivation instanceof Lineage.Copy copy) {
          read.set(copy.column());
        } else if (derivation instanceof Lineage.Computed computed) {
          markRead(node.input(), computed.value());
        }
      }
    }
    if (node.operation() instanceof Operation.Apply apply) {
      markOwnReads(apply, node);
    } else if (node.operation() instanceof Summarise summary) {
      summary.values().values().forEach(value -> markRead(node.input(), value));
    } else if (node.operation() instanceof Reshape reshape) {
      refuseUnreadable(reshape, usedOf(node));
    }
  }

  private void markOwnReads(Operation.Apply apply, PlanNode node) {
    apply
        .lineage()
        .reads()
        .forEach(read -> markRead(node.inputs().get(read.input()), read.value()));

    for (PlanNode input : node.inputs()) {
      // Keep all of a static table's columns, since it is built once for all its readers.
      if (apply.lineage().opaque() || (input.output().bounded() && !input.equals(node.input()))) {
        usedOf(input).set(0, input.output().schema().size());
      }
    }
  }

  private void markRead(PlanNode input, Expression value) {
    usedOf(input)
        .or(
            Substitution.columnsOf(
                Stars.expand(value, input.output().schema()), input.output().all()));
  }

  /**
   * What an iteration reads, the one before it must give. Returns whether that added any column.
   */
  private boolean feedBack() {
    boolean grew = false;
    for (PlanNode node : plan.nodes(Operation.Loop.class)) {
      Operation.Loop loop = node.operation(Operation.Loop.class);
      if (loop.feedback()) {
        int before = usedOf(node).cardinality();
        usedOf(node).or(usedOf(plan.node(loop.bodyInput())));
        grew |= usedOf(node).cardinality() > before;
      }
    }
    return grew;
  }

  private PlanNode pruned(
      PlanNode node, boolean positions, UnusedFields fields, PlannerContext context) {
    if (node.operation() instanceof Operation.Scan scan) {
      return node.withOperation(
          scan.withProjection(
              new Projection(
                  scan.all(), Set.copyOf(usedOf(node).stream().boxed().toList()), positions)));
    }
    if (!(node.operation() instanceof Operation.Apply apply)) {
      return node;
    }
    BitSet unused = new BitSet();
    unused.set(0, node.output().schema().size());
    unused.andNot(usedOf(node));
    Step step = apply.step();
    // With `rejects`, any step may set a failed row aside, and needs it whole.
    StepRequest request =
        step.request().withUnused(unused, keepsRejects ? Map.of() : fields.of(node));
    // Plan the state again, since the step may store fewer columns after pruning.
    StatePlan state =
        step.state() == null
            ? null
            : context.inspect(request, step.properties().properties()).state();
    return node.withOperation(apply.withStep(step.with(request, state)));
  }

  private static void refuseUnreadable(Reshape reshape, BitSet used) {
    reshape
        .unreadable()
        .forEach(
            (column, reason) -> {
              if (used.get(column)) {
                throw new SegueException(
                        "the column `"
                            + reshape.output().name(column)
                            + "` cannot be read: "
                            + reason)
                    .withNote("Leave it out with `drop`, `select` or `schema`.");
              }
            });
  }
}
