package dev.segue.operators.row;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.option.ColumnName;
import dev.segue.spi.option.Property;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.step.Operator;
import dev.segue.spi.step.RowEffect;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.step.StepDefinition;
import dev.segue.spi.step.StepPlan;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.step.WatermarkPolicy;
import java.util.List;

/** {@code watermark}. */
public final class WatermarkStep extends StepDefinition<WatermarkStep.Properties> {
  public record Properties(
      @Property("The timestamp column that holds the event time.") ColumnName column,
      @Property(value = "", shape = Property.Shape.INLINE) WatermarkPolicy policy) {}

  public WatermarkStep() {
    super("watermark", Properties.class, "Marks the event time, and says how late rows may come.");
  }

  @Override
  public boolean keepsState() {
    return true;
  }

  @Override
  public StepPlan plan(Properties properties, StepContext context) {
    StreamType input = context.input();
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

    Lineage columns =
        Lineage.unchanged(
            input.schema(), List.of(new Expression.ColumnReference(properties.column().name())));
    return StepPlan.of(columns, Operator::identity)
        .withEffect(new RowEffect.MarksEventTime(column, properties.policy()));
  }
}
