package dev.segue.operators.row;

import dev.segue.spi.option.ColumnName;
import dev.segue.spi.option.Property;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.step.StepDefinition;
import dev.segue.spi.step.StepPlan;
import dev.segue.spi.type.StructType;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** {@code drop}. */
public final class DropStep extends StepDefinition<DropStep.Properties> {
  public record Properties(
      @Property(value = "The columns to drop.", shape = Property.Shape.WHOLE)
          List<ColumnName> columns) {}

  public DropStep() {
    super("drop", Properties.class, "Leaves columns out.");
  }

  @Override
  public StepPlan plan(Properties properties, StepContext context) {
    StructType schema = context.input().schema();
    Set<Integer> dropped = new HashSet<>();
    properties.columns().forEach(column -> dropped.add(schema.indexOf(column.name())));
    Selection selection = new Selection(context);
    IntStream.range(0, schema.size())
        .filter(column -> !dropped.contains(column))
        .forEach(selection::copy);
    return selection.plan();
  }
}
