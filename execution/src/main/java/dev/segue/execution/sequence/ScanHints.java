package dev.segue.execution.sequence;

import dev.segue.execution.pipeline.LeadingFilters;
import dev.segue.execution.task.BoundStep;
import dev.segue.planner.context.PlannerContext;
import dev.segue.planner.graph.NodeId;
import dev.segue.planner.graph.Operation;
import dev.segue.planner.graph.PlanGraph;
import dev.segue.planner.graph.PlanNode;
import dev.segue.planner.graph.Reshape;
import dev.segue.planner.graph.SourceTrace;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.step.RowEffect;
import dev.segue.spi.step.StepPlan;
import dev.segue.spi.step.Variables;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the plan after a source can tell it about which data to read, and in which order. */
final class ScanHints {
  private final PlanGraph plan;
  private final Operation.Scan scan;
  private final LeadingFilters filters;

  ScanHints(PlanGraph plan, Operation.Scan scan, Variables variables, PlannerContext planner) {
    this.plan = plan;
    this.scan = scan;
    Map<NodeId, StepPlan> planned = new HashMap<>();
    filters =
        new LeadingFilters(
            leadingSteps(variables),
            planner.environment(() -> Values.micros(planner.clock().instant())),
            (step, properties) ->
                planned.computeIfAbsent(
                    step.id(), unused -> planner.inspect(step.request(), properties)));
  }

  /** The one column from which the first watermark on the source's rows takes their time. */
  Optional<String> timeColumn() {
    StructType columns = scan.columns().schema();
    return plan.nodes().stream()
        .flatMap(
            node ->
                node.effect(RowEffect.MarksEventTime.class).stream()
                    .flatMap(mark -> SourceTrace.of(node.input(), mark.column()).stream()))
        .filter(trace -> trace.scan().name().equals(scan.name()))
        .findFirst()
        .map(SourceTrace::expression)
        .map(
            time ->
                time.find(Expression.ColumnReference.class).stream()
                    .map(column -> columns.find(column.name()))
                    .distinct()
                    .toList())
        .filter(used -> used.size() == 1 && used.get(0) >= 0)
        .map(used -> columns.name(used.get(0)));
  }

  boolean mayPassOver(Batch bounds) {
    return filters.dropAll(bounds);
  }

  /**
   * The steps that all its rows go through first, up to one whose variables change from batch to
   * batch.
   */
  private List<BoundStep> leadingSteps(Variables variables) {
    List<BoundStep> steps = new ArrayList<>();
    PlanNode node =
        plan.nodes(
                each ->
                    each.operation() instanceof Operation.Scan other
                        && other.name().equals(scan.name()))
            .get(0);
    while (plan.consumers(node).size() == 1) {
      node = plan.consumers(node).get(0);
      Operation operation = node.operation();
      if (operation instanceof Reshape reshape) {
        steps.add(new BoundStep(reshape, variables));
      } else if (node.effect(RowEffect.Filters.class).isPresent()
          && variables.values().keySet().containsAll(node.step().properties().variables())) {
        steps.add(new BoundStep(node.step(), variables));
      } else if (!(operation instanceof Operation.Sequence
          || operation instanceof Operation.Union
          || operation instanceof Operation.Named)) {
        break;
      }
    }
    return steps;
  }
}
