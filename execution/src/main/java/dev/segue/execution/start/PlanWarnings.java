package dev.segue.execution.start;

import dev.segue.job.Job;
import dev.segue.planner.graph.NodeId;
import dev.segue.planner.graph.Operation;
import dev.segue.planner.graph.PlanGraph;
import dev.segue.planner.graph.PlanNode;
import dev.segue.planner.graph.SourceTrace;
import dev.segue.planner.graph.Step;
import dev.segue.spi.step.RowEffect;
import dev.segue.spi.step.StatePlan;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Warns about plans that are valid, but may not do what the user expects. */
final class PlanWarnings {
  private PlanWarnings() {}

  static List<String> of(PlanGraph plan, Job job) {
    List<String> warnings = new ArrayList<>();
    Set<String> known = new HashSet<>(job.params().keySet());
    plan.operations(Operation.Sequence.class).stream()
        .flatMap(sequence -> sequence.children().stream())
        .flatMap(child -> Stream.ofNullable(child.export()))
        .forEach(export -> known.addAll(export.values().keySet()));
    // What a program computes from one batch's rows keeps no state afterwards.
    boolean isOneBatch =
        plan.operations(Operation.Scan.class).stream()
            .allMatch(scan -> scan.definition().name().equals("batchRows"));
    for (PlanNode node : plan.nodes(Operation.Apply.class)) {
      Step step = node.step();
      if (!isOneBatch) {
        growth(step, node.inputs().size() == 1 ? "key" : "row").ifPresent(warnings::add);
      }
      if (!isOneBatch
          && step.effect() instanceof RowEffect.DependsOnBatch effect
          && step.input(0).aggregated()
          && !isInLoop(node, plan)) {
        warnings.add(
            say(
                step,
                "it sees only the groups that the aggregate gives in one batch. To work over all batches, "
                    + effect.advice()
                    + "."));
      }
      if (step.effect() instanceof RowEffect.MarksEventTime mark && mark.policy().hold()) {
        SourceTrace.of(node.input(), mark.column()).stream()
            .filter(
                trace ->
                    trace.predictable(known).isEmpty() && trace.scan().all().find("_file") >= 0)
            .forEach(
                trace ->
                    warnings.add(
                        say(
                            step,
                            "the event time of "
                                + trace.scan().label()
                                + " cannot be known ahead, so those files hold the watermark until they are drained, and state grows meanwhile. Compute it with expressions, or set `hold: false`.")));
      }
    }
    return warnings;
  }

  private static boolean isInLoop(PlanNode node, PlanGraph plan) {
    for (PlanNode loop : plan.nodes(Operation.Loop.class)) {
      if (isAtOrBelow(node.id(), loop)
          && isAtOrBelow(loop.operation(Operation.Loop.class).bodyInput(), node)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isAtOrBelow(NodeId id, PlanNode node) {
    return PlanGraph.below(node).nodes().stream().anyMatch(below -> below.id().equals(id));
  }

  private static Optional<String> growth(Step step, String unit) {
    StatePlan state = step.state();
    return state == null || state.growthAdvice() == null
        ? Optional.empty()
        : Optional.of(
            say(
                step,
                "nothing will ever evict "
                    + (state.evicts() ? "part of " : "")
                    + "its state, so it grows with every new "
                    + unit
                    + ". To bound it, "
                    + state.growthAdvice()
                    + "."));
  }

  private static String say(Step step, String text) {
    return (step.location().isKnown() ? step.location() + ": " : "") + step.name() + ": " + text;
  }
}
