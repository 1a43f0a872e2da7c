package dev.segue.operators.join;

import dev.segue.spi.option.ColumnName;
import dev.segue.spi.option.Property;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.step.Operator;
import dev.segue.spi.step.RowEffect;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.step.StepDefinition;
import dev.segue.spi.step.StepPlan;
import java.util.List;

/** {@code alias}. */
public final class AliasStep extends StepDefinition<AliasStep.Properties> {
  public record Properties(
      @Property(value = "The name.", shape = Property.Shape.WHOLE) ColumnName alias) {}

  public AliasStep() {
    super(
        "alias",
        Properties.class,
        "Names the stream, so that a join and later steps can write a column as `name.column`.");
  }

  @Override
  public StepPlan plan(Properties properties, StepContext context) {
    return StepPlan.of(Lineage.unchanged(context.input().schema(), List.of()), Operator::identity)
        .withEffect(new RowEffect.Qualifies(properties.alias().name()));
  }
}
