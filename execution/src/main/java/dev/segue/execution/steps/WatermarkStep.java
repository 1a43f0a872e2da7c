package dev.segue.execution.steps;

import dev.segue.model.error.SegueException;
import dev.segue.model.expression.Expression;
import dev.segue.model.tree.ColumnName;
import dev.segue.model.tree.Property;
import dev.segue.planner.step.Columns;
import dev.segue.planner.step.StepContext;
import dev.segue.planner.step.StepInput;
import dev.segue.planner.step.StepPlan;
import dev.segue.planner.step.WatermarkPolicy;
import java.util.List;

/** {@code watermark}. */
final class WatermarkStep extends NamedStep<WatermarkStep.Properties> {
  record Properties(
      @Property("The timestamp column that holds the event time.") ColumnName column,
      @Property(value = "", shape = Property.Shape.INLINE) WatermarkPolicy policy) {}

  WatermarkStep() {
    super("watermark", Properties.class, "Marks the event time, and says how late rows may come.");
  }

  @Override
  public boolean keepsState() {
    return true;
  }

  @Override
  public StepPlan plan(Properties properties, StepContext context) {
    StepInput input = context.input();
    int column = input.schema().indexOf(properties.column().name());
    if (!input.schema().type(column).isTimestamp()) {
      throw new SegueException(
              "the column `"
                  + properties.column()
                  + "` is "
                  + input.schema().type(column)
                  + ", but an event time is a timestamp.")
          .withNote(
              "Declare it so in `schema`, or convert it first with `to_timestamp` or `timestamp_millis`.");
    }
    if (input.aggregated() && !input.eventTimes().isEmpty()) {
      throw new SegueException(
          "a watermark cannot be defined again after an aggregate, whose rows the first one holds back. Remove this one.");
    }
    return new StepPlan.Watermark(
        Columns.unchanged(
            input.schema(), List.of(new Expression.ColumnReference(properties.column().name()))),
        column,
        properties.policy());
  }
}
