package dev.segue.operators.over;

import dev.segue.operators.ordering.ReadOrder;
import dev.segue.spi.option.ColumnName;
import dev.segue.spi.option.Property;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.step.Operator;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.step.StepDefinition;
import dev.segue.spi.step.StepPlan;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.StructVector;
import dev.segue.spi.vector.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Adds a column whose values rise in read order, so that later steps can restore that order. The
 * values themselves depend on the threads.
 */
public final class ReadOrderStep extends StepDefinition<ReadOrderStep.Properties> {
  static final String NAME = "readOrder";

  private static final StructType PLACE =
      StructType.of(new Field("batch", Primitive.BIGINT), new Field("row", Primitive.BIGINT));

  public record Properties(
      @Property(value = "The new column.", shape = Property.Shape.WHOLE) ColumnName column) {}

  public ReadOrderStep() {
    super(NAME, Properties.class, "");
  }

  @Override
  public StepPlan plan(Properties properties, StepContext context) {
    StructType schema = context.input().schema();
    Lineage columns =
        Lineage.builder()
            .copies(0, schema)
            .generated(List.of(new Field(properties.column().name(), PLACE)))
            .build();
    return StepPlan.of(columns, () -> new Numbering(schema.size()));
  }

  private static final class Numbering extends Operator {
    private final int place;

    Numbering(int place) {
      this.place = place;
    }

    @Override
    public void process(int input, Batch rows, OperatorContext context) throws IOException {
      List<Vector> fields = ReadOrder.of(rows.size(), context);
      List<Vector> columns = new ArrayList<>(rows.columns());
      columns.add(place, new StructVector(PLACE, rows.size(), fields, null));
      context.emit(rows.withColumns(columns));
    }
  }
}
