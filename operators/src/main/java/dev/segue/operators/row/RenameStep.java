package dev.segue.operators.row;

import dev.segue.spi.option.ColumnName;
import dev.segue.spi.option.Property;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.step.StepDefinition;
import dev.segue.spi.step.StepPlan;
import dev.segue.spi.type.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** {@code rename}. */
public final class RenameStep extends StepDefinition<RenameStep.Properties> {
  public record Properties(
      @Property(value = "New names by old name.", shape = Property.Shape.WHOLE)
          Map<String, ColumnName> names) {}

  public RenameStep() {
    super("rename", Properties.class, "Gives columns other names.");
  }

  @Override
  public StepPlan plan(Properties properties, StepContext context) {
    StructType schema = context.input().schema();
    List<String> names = new ArrayList<>(schema.names());
    properties.names().forEach((from, to) -> names.set(schema.indexOf(from), to.name()));
    Selection selection = new Selection(context);
    for (int column = 0; column < names.size(); column++) {
      selection.copy(column, names.get(column));
    }
    return selection.plan();
  }
}
