package dev.segue.operators.changes;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.option.Property;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateKey;
import dev.segue.spi.state.StateLayout;
import dev.segue.spi.state.StateTable;
import dev.segue.spi.state.TableView;
import dev.segue.spi.step.ChangePlan;
import dev.segue.spi.step.Changes;
import dev.segue.spi.step.Distribution;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.step.Operator;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.step.StatePlan;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.step.StepDefinition;
import dev.segue.spi.step.StepPlan;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.NullVector;
import dev.segue.spi.vector.RowKinds;
import dev.segue.spi.vector.ValueCodec;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.VectorBuilder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each key's row, to take it back when the key changes. The planner puts it before a step
 * that takes {@link ChangePlan.Form#RETRACTIONS}. It stores only the columns that are used.
 */
public final class RetractionsStep extends StepDefinition<RetractionsStep.Properties> {
  static final TableView KEPT_ROWS =
      TableView.of(
          TableView.Form.ENTRIES,
          "row is kept until its key changes",
          "rows are kept until their keys change",
          "expires");

  private static final String TABLE = "rows";

  /**
   * Its properties.
   *
   * @param mayGain whether old rows may be taken back with null in a column that they were stored
   *     without. An aggregate allows that, since only an added call can read one, and that has no
   *     result for their groups
   */
  public record Properties(
      @Property(value = StatePlan.NAME_MEANING, fixed = true) @Nullable String name,
      @Property(value = "", orElse = "false", fixed = true) boolean mayGain) {}

  public RetractionsStep() {
    super("retractions", Properties.class, "");
  }

  @Override
  public StepPlan plan(Properties properties, StepContext context) {
    StructType schema = context.input().schema();
    Changes changes = ChangelogStep.changesOf(context.input());
    List<Integer> values =
        Columns.byName(
            schema,
            IntStream.range(0, schema.size())
                .filter(column -> context.isUsed(column) && !changes.key().contains(column))
                .boxed());
    StateTable table =
        new StateTable(TABLE, schema.select(changes.key()), schema.select(values))
            .shownAs(KEPT_ROWS);
    StateLayout layout =
        new StateLayout(
            "keys " + StateTable.storedType(table.key()),
            table.value().fields().stream().map(column -> StructType.of(column).toDdl()).toList());
    StateLayout stored = context.storedLayout().orElse(layout);
    ColumnConversion conversion =
        stored.parts().equals(layout.parts())
            ? null
            : new ColumnConversion(
                new StructType(
                    stored.parts().stream()
                        .map(part -> TypeParser.parseSchema(part).fields().get(0))
                        .toList()),
                table.value());
    if (conversion != null) {
      conversion.check(properties.mayGain());
    }
    StatePlan state = StatePlan.of(properties.name(), layout, table);
    return StepPlan.of(
            Lineage.unchanged(schema, changes.keyIn(schema)),
            () -> new Retracting(schema, changes.key(), values, conversion))
        .distributed(new Distribution.ByKey(changes.keyIn(schema), null))
        .keeping(conversion == null ? state : state.converting())
        .takingChanges(0, ChangePlan.Form.UPSERTS)
        .givingChanges(Changes.keyedBy(changes.key()));
  }

  private static final class Retracting extends Operator {
    private final @Nullable ColumnConversion conversion;
    private final int width;
    private final int[] keyColumns;
    private final int[] valueColumns;

    /** By column; those that nothing reads stay empty. */
    private final VectorBuilder[] output;

    private final RowKinds.Builder kinds = new RowKinds.Builder();
    private final LastChanges last = new LastChanges();
    private final StateKey key = new StateKey();
    private final ByteWriter value = new ByteWriter(64);
    private int count;

    Retracting(
        StructType schema,
        List<Integer> keys,
        List<Integer> values,
        @Nullable ColumnConversion conversion) {
      this.conversion = conversion;
      width = schema.size();
      keyColumns = keys.stream().mapToInt(Integer::intValue).toArray();
      valueColumns = values.stream().mapToInt(Integer::intValue).toArray();
      output = new VectorBuilder[width];
      Arrays.setAll(output, column -> VectorBuilder.of(schema.type(column), 256));
    }

    @Override
    public void beginGroup(OperatorContext context) {
      if (conversion != null) {
        conversion.convert(context.state(TABLE));
      }
    }

    @Override
    public void process(int input, Batch rows, OperatorContext context) {
      last.add(rows, (BytesVector) rows.column(width));
    }

    @Override
    public void onWatermark(OperatorContext context) throws IOException {
      KeyValueStore state = context.state(TABLE);
      last.drain(
          rows -> {
            for (int row = 0; row < rows.size(); row++) {
              apply(rows, row, state);
              if (count >= Batch.ROWS - 1) {
                finish(context);
              }
            }
          });
    }

    @Override
    public void finish(OperatorContext context) throws IOException {
      List<Vector> columns = new ArrayList<>(width);
      for (VectorBuilder column : output) {
        columns.add(column.size() == 0 ? new NullVector(count) : column.build());
      }
      context.emit(new Batch(columns, count, null, kinds.build()));
      count = 0;
    }

    private void apply(Batch rows, int row, KeyValueStore state) {
      ByteReader old = state.get(key.wrap((BytesVector) rows.column(width), row));
      boolean isPut = !rows.isDelete(row);
      value.resize(0);
      for (int index = 0; isPut && index < valueColumns.length; index++) {
        ValueCodec.write(rows.column(valueColumns[index]), row, value);
      }
      if (isPut && Columns.holds(old, value)) {
        return;
      }
      if (old != null) {
        copy(keyColumns, rows, row);
        for (int column : valueColumns) {
          ValueCodec.read(old, output[column]);
        }
        kinds.delete();
        count++;
      }
      if (isPut) {
        copy(keyColumns, rows, row);
        copy(valueColumns, rows, row);
        kinds.put();
        count++;
        state.put(key, value, KeyValueStore.NEVER);
      } else if (old != null) {
        state.delete(key);
      }
    }

    private void copy(int[] columns, Batch rows, int row) {
      for (int column : columns) {
        output[column].appendFrom(rows.column(column), row);
      }
    }
  }
}
