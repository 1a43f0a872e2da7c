package dev.segue.execution.steps;

import dev.segue.expressions.Kernel;
import dev.segue.expressions.Kernels;
import dev.segue.model.expression.Expression;
import dev.segue.model.expression.Stars;
import dev.segue.model.tree.Property;
import dev.segue.model.vector.Batch;
import dev.segue.planner.step.Columns;
import dev.segue.planner.step.StepContext;
import dev.segue.planner.step.StepPlan;
import java.util.List;

/** {@code filter}. */
final class FilterStep extends NamedStep<FilterStep.Properties> {
  record Properties(
      @Property(value = "The condition.", shape = Property.Shape.SHORTHAND) Expression condition) {}

  FilterStep() {
    super("filter", Properties.class, "Keeps the rows for which a condition is true.");
  }

  @Override
  public StepPlan plan(Properties properties, StepContext context) {
    Kernel condition = context.compiler().compileCondition(properties.condition());
    return new StepPlan.Stateless(
        Columns.unchanged(context.input().schema(), List.of(properties.condition())),
        StepPlan.Reach.ROW,
        Stars.expand(properties.condition(), context.input().schema()),
        () ->
            new RowFilter() {
              @Override
              int choose(Batch rows, int[] kept) {
                return Kernels.selectTrue(condition.evaluate(rows), kept);
              }
            });
  }
}
