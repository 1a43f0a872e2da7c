package dev.segue.planner.analysis;

import dev.segue.model.connector.Projection;
import dev.segue.model.error.SegueException;
import dev.segue.model.expression.Expression;
import dev.segue.model.expression.Stars;
import dev.segue.model.type.StructType;
import dev.segue.planner.step.StepInput;
import dev.segue.planner.step.StepPlan;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Finds which of each source's columns the plan reads. Steps keep their shape; unread columns are
 * stand-ins.
 */
public final class ColumnPruner {
  private final Map<String, Projection> projections = new HashMap<>();
  private final boolean keepsRejects;
  private final boolean positions;

  private ColumnPruner(boolean keepsRejects, boolean positions) {
    this.keepsRejects = keepsRejects;
    this.positions = positions;
  }

  /**
   * Each source's projection, by name. A job that keeps rejects needs late rows whole, with their
   * places.
   */
  public static Map<String, Projection> prune(PlanNode plan, Optional<String> rejects) {
    boolean samples =
        plan.stepsIn(Step.Stateless.class).stream()
            .anyMatch(
                step -> ((Step.Stateless) step.role()).reach() == StepPlan.Reach.POSITIONED_ROW);
    ColumnPruner pruner =
        new ColumnPruner(
            rejects.isPresent(),
            rejects.isPresent() || samples || !plan.stepsIn(Step.Watermark.class).isEmpty());
    BitSet all = new BitSet();
    all.set(0, plan.output().schema().size());
    pruner.visit(plan, all);
    return pruner.projections;
  }

  /** The columns that an expression names. */
  public static BitSet readBy(Expression expression, StructType columns) {
    BitSet read = new BitSet();
    for (Expression.ColumnReference column : expression.find(Expression.ColumnReference.class)) {
      int index = columns.find(column.name());
      if (index >= 0) {
        read.set(index);
      }
    }
    return read;
  }

  private static BitSet readBy(Expression expression, StepInput input) {
    return readBy(Stars.expand(expression, input.schema()), input.all());
  }

  private void visit(PlanNode plan, BitSet needed) {
    BitSet read = back(plan.steps(), needed);
    if (plan.input() instanceof PlanNode.Scan scan) {
      projections.put(
          scan.name(),
          new Projection(scan.all(), Set.copyOf(read.stream().boxed().toList()), positions));
    }
    plan.parts().forEach(part -> visit(part, read));
  }

  private BitSet back(List<Step> steps, BitSet needed) {
    BitSet read = needed;
    for (int i = steps.size() - 1; i >= 0; i--) {
      read = back(steps.get(i), read);
    }
    return read;
  }

  private BitSet back(Step step, BitSet needed) {
    BitSet read = new BitSet();
    if (step instanceof Step.Defined defined) {
      read.or(readBy(defined, needed));
    } else if (step instanceof Step.Reshape reshape) {
      needed.stream().forEach(column -> refuseIfUnreadable(reshape, column));
      needed.stream().map(reshape.sources()::get).filter(source -> source >= 0).forEach(read::set);
    } else if (step instanceof Step.Summarise summarise) {
      read.or(needed);
      summarise.values().values().forEach(value -> read.or(readBy(value, step.input())));
    } else if (step instanceof Step.Branch branch) {
      read.or(back(branch.then(), needed));
      read.or(back(branch.otherwise(), needed));
    } else {
      Step.Loop loop = (Step.Loop) step;
      BitSet output = back(loop.update(), needed);
      int before;
      do {
        before = read.cardinality();
        read.or(back(loop.body(), output));
        output.or(read);
      } while (loop.feedback() && read.cardinality() > before);
    }
    return read;
  }

  private BitSet readBy(Step.Defined step, BitSet needed) {
    StepInput input = step.input();
    int inputs = step.input().schema().size();
    int outputs = step.output().schema().size();
    BitSet read = new BitSet();
    if (step.columns().opaque() || (keepsRejects && step.role() instanceof Step.Stateful)) {

      read.set(0, inputs);
    }
    step.columns().reads().forEach(expression -> read.or(readBy(expression, input)));
    // An operator evaluates what it computes, whether or not a later step reads it.
    step.columns()
        .derivations()
        .forEach(
            (column, derivation) -> {
              if (needed.get(column) || !(derivation instanceof Expression.ColumnReference)) {
                read.or(readBy(derivation, input));
              }
            });
    needed.stream()
        .filter(column -> column >= outputs)
        .forEach(column -> read.set(column - outputs + inputs));
    return read;
  }

  private static void refuseIfUnreadable(Step.Reshape reshape, int column) {
    String reason = reshape.unreadable().get(column);
    if (reason != null) {
      throw new SegueException(
              "the column `"
                  + reshape.output().schema().name(column)
                  + "` cannot be read: "
                  + reason)
          .withNote("Leave it out with `drop`, `select` or `schema`.");
    }
  }
}
