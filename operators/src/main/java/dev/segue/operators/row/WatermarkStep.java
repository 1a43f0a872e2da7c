package dev.segue.operators.row;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.option.ColumnName;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.Property;
import dev.segue.spi.step.Component;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.step.Operator;
import dev.segue.spi.step.RowEffect;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.step.StepDefinition;
import dev.segue.spi.step.StepPlan;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.step.WatermarkPolicy;
import dev.segue.spi.type.StructType;
import java.util.List;
import java.util.Map;

/** {@code watermark}. */
public final class WatermarkStep extends StepDefinition<WatermarkStep.Properties> {
  public record Properties(
      @Property(
              "The timestamp column, or a struct's field such as `meta.ts`, that holds the event time.")
          ColumnName column,
      @Property(value = "", shape = Property.Shape.INLINE) WatermarkPolicy policy) {}

  public WatermarkStep() {
    super("watermark", Properties.class, "Marks the event time, and says how late rows may come.");
  }

  @Override
  public boolean keepsState() {
    return true;
  }

  /** A struct's field is first copied to a column. */
  @Override
  public List<Component> expand(Node properties, StreamType input) {
    if (!(properties instanceof Node.Entries keys && keys.get("column") instanceof Node.Scalar path)
        || input.schema().find(path.text()) >= 0) {
      return List.of();
    }
    String[] names = path.text().split("\\.", -1);
    int struct = input.schema().find(names[0]);
    if (struct < 0 || !(input.schema().type(struct) instanceof StructType)) {
      return List.of();
    }
    Expression field = new Expression.ColumnReference(names[0]);
    for (int i = 1; i < names.length; i++) {
      field = new Expression.Member(field, names[i]);
    }
    String copy =
        input.schema().name(struct)
            + path.text().substring(names[0].length())
            + StreamType.FIELD_TIME;
    return List.of(
        new Component(
            "withColumn",
            new Node.Entries(
                Map.of(copy, new Node.Attached(field, path.location())), path.location())),
        new Component(name(), keys.with("column", Node.verbatim(copy, path.location()))));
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
