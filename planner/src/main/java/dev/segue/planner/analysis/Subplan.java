package dev.segue.planner.analysis;

import static java.util.Objects.requireNonNull;

import dev.segue.model.connector.Projection;
import dev.segue.model.expression.Expression;
import dev.segue.model.type.StructType;
import dev.segue.planner.step.StepInput;
import dev.segue.planner.step.StepPlan;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One source of a sequence's child, with the steps that make the sequence's rows of its own. */
public record Subplan(PlanNode.Scan scan, List<Step> steps, StepInput output) {

  /** One for each source of a child. They leave its exports out. */
  public static List<Subplan> of(PlanNode child) {
    List<Subplan> inputs =
        child.input() instanceof PlanNode.Scan scan
            ? List.of(new Subplan(scan, List.of(), child.output()))
            : child.parts().stream().flatMap(part -> of(part).stream()).toList();
    List<Subplan> subplans = new ArrayList<>();
    for (Subplan input : inputs) {
      List<Step> steps = new ArrayList<>(input.steps);
      child.steps().stream().filter(step -> !(step instanceof Step.Summarise)).forEach(steps::add);
      subplans.add(new Subplan(input.scan, List.copyOf(steps), child.output()));
    }
    return subplans;
  }

  /** Whether what becomes of a row depends on no other row. */
  public boolean worksRowByRow() {
    return plan().allSteps().stream()
        .noneMatch(
            step ->
                step instanceof Step.Loop
                    || (step instanceof Step.Defined defined
                        && ((Step.Stateless) defined.role()).reach() == StepPlan.Reach.BATCH));
  }

  /** The variables that its steps refer to. */
  public Set<String> variables() {
    Set<String> names = new HashSet<>();
    for (Step step : plan().allSteps()) {
      if (step instanceof Step.Defined defined) {
        names.addAll(defined.properties().variables());
      } else if (step instanceof Step.Branch branch) {
        branch.condition().find(Expression.Variable.class).forEach(each -> names.add(each.name()));
      }
    }
    return names;
  }

  /** This without the filters that refer to any but the given variables. */
  public Subplan withoutFiltersBeyond(Set<String> variables) {
    List<Step> kept = new ArrayList<>(steps);
    kept.removeIf(
        step ->
            step instanceof Step.Defined defined
                && ((Step.Stateless) defined.role()).filters()
                && !variables.containsAll(defined.properties().variables()));
    return new Subplan(scan, List.copyOf(kept), output);
  }

  /** The expression over the source's row that gives an output column, if that can be known. */
  public @Nullable Expression trace(int column) {
    return Lineage.back(steps, new Expression.ColumnReference(output.schema().name(column)));
  }

  /** What the source must give for some output columns. */
  public Projection projection(Collection<Integer> columns) {
    StructType picked =
        new StructType(columns.stream().map(output.schema().fields()::get).toList());
    Step pick = new Step.Reshape(output, StepInput.of(picked), List.copyOf(columns), Map.of());
    return requireNonNull(
        ColumnPruner.prune(plan().then(List.of(pick)), Optional.empty()).get(scan.name()));
  }

  private PlanNode plan() {
    return new PlanNode(scan, steps, output);
  }
}
