package dev.segue.operators.changes;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.ColumnName;
import dev.segue.spi.option.Property;
import dev.segue.spi.step.ChangePlan;
import dev.segue.spi.step.Changes;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.step.StepDefinition;
import dev.segue.spi.step.StepPlan;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.Vectors;
import java.util.ArrayList;
import java.util.List;

/** {@code changelog}. */
public final class ChangelogStep extends StepDefinition<ChangelogStep.Properties> {
  private static final Vector KINDS = Vectors.of(Primitive.STRING, List.of("put", "delete"));

  public record Properties(
      @Property(
              value = "The new column, which says `put` or `delete`.",
              orElse = "op",
              shape = Property.Shape.SHORTHAND,
              fixed = true)
          ColumnName column) {}

  public ChangelogStep() {
    super(
        "changelog",
        Properties.class,
        "Makes plain rows of a change stream: each key's last change of a batch.");
  }

  @Override
  public StepPlan plan(Properties properties, StepContext context) {
    StreamType input = context.input();
    StructType schema = input.schema();
    Changes changes = changesOf(input);
    String name = properties.column().name();
    if (schema.find(name) >= 0) {
      throw new SegueException(
          "the stream already has a column `"
              + name
              + "`. Drop that first, or choose another `column`.");
    }
    Lineage lineage =
        Lineage.builder()
            .copies(0, schema)
            .generated(List.of(new Field(name, Primitive.STRING)))
            .reads(0, changes.keyIn(schema))
            .build();
    return StepPlan.of(
            lineage, () -> new Compaction(input, rows -> withKindColumn(rows, schema.size())))
        .distributed(Compaction.distributionOf(changes))
        .takingChanges(0, ChangePlan.Form.UPSERTS);
  }

  /** The changes of a step's input, which must have some. */
  static Changes changesOf(StreamType input) {
    Changes changes = input.changes();
    if (changes == null) {
      throw new SegueException("it takes a change stream, but these are plain rows.")
          .withNote(
              input.aggregated()
                  ? "An aggregate gives changes in `outputMode: update`, for as long as the steps after it keep its keys."
                  : "Make one with `latest`, or read one with `format: debezium`.");
    }
    return changes;
  }

  private static Batch withKindColumn(Batch rows, int position) {
    int[] kinds = new int[rows.size()];
    for (int row = 0; row < kinds.length; row++) {
      kinds[row] = rows.isDelete(row) ? 1 : 0;
    }
    List<Vector> columns = new ArrayList<>(rows.columns());
    columns.add(position, KINDS.select(kinds, kinds.length));
    return rows.withColumns(columns).withKinds(null);
  }
}
