package dev.segue.operators.changes;

import static java.util.Objects.requireNonNull;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.option.Property;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateKey;
import dev.segue.spi.state.StateTable;
import dev.segue.spi.state.TableView;
import dev.segue.spi.step.ChangePlan;
import dev.segue.spi.step.Changes;
import dev.segue.spi.step.Distribution;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.step.Operator;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.step.Rejection;
import dev.segue.spi.step.StatePlan;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.step.StepDefinition;
import dev.segue.spi.step.StepPlan;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.RowKinds;
import dev.segue.spi.vector.StructBuilder;
import dev.segue.spi.vector.Unchanged;
import dev.segue.spi.vector.ValueCodec;
import dev.segue.spi.vector.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the values that a later put may leave out, and fills them in. The planner puts it before
 * whatever needs them. All keys are in one key group, since a row whose key changes takes its
 * values along.
 */
public final class FillUnchangedStep extends StepDefinition<FillUnchangedStep.Properties> {
  private static final String CURRENT = "current";

  /**
   * The values of rows whose key has changed, until the put with the new key comes. Those of the
   * last other delete are under the empty key.
   */
  private static final String MOVED = "moved";

  public record Properties(
      @Property(value = StatePlan.NAME_MEANING, fixed = true) @Nullable String name) {}

  public FillUnchangedStep() {
    super("fillUnchanged", Properties.class, "");
  }

  @Override
  public StepPlan plan(Properties properties, StepContext context) {
    StructType schema = context.input().schema();
    Changes changes = ChangelogStep.changesOf(context.input());
    List<Integer> kept =
        Columns.byName(schema, changes.omissible().stream().filter(context::isUsed));
    StructType key = schema.select(changes.key());
    StructType values = schema.select(kept);
    return StepPlan.of(
            Lineage.unchanged(schema, changes.keyIn(schema)),
            () -> new Filling(schema, changes.key(), kept))
        .distributed(new Distribution.ByKey(List.of(), null))
        .keeping(
            StatePlan.of(
                properties.name(),
                Columns.layout(schema, changes.key(), kept),
                new StateTable(CURRENT, key, values).shownAs(RetractionsStep.KEPT_ROWS),
                new StateTable(MOVED, key, values).shownAs(TableView.INTERNAL)))
        .takingChanges(0, ChangePlan.Form.PATCHES)
        .givingChanges(Changes.keyedBy(changes.key()));
  }

  private static final class Filling extends Operator {
    private final StructType schema;
    private final List<Integer> keyColumns;
    private final List<Integer> kept;
    private final StateKey key = new StateKey();
    private final StateKey lastDeleted = StateKey.copyOf(new ByteWriter(0));
    private final StateKey formerKey = new StateKey();
    private final ByteWriter value = new ByteWriter(64);

    /** The old values of the puts that leave some out, a row for each. */
    private final StructBuilder found;

    Filling(StructType schema, List<Integer> keyColumns, List<Integer> kept) {
      this.schema = schema;
      this.keyColumns = keyColumns;
      this.kept = kept;
      found = new StructBuilder(schema.select(kept), 16);
    }

    @Override
    public void process(int input, Batch given, OperatorContext context) throws IOException {
      Batch rows = given.withColumns(given.columns().subList(0, schema.size()));
      if (kept.isEmpty()) {
        context.emit(rows);
        return;
      }
      BytesVector keys = Columns.encodeKeys(rows, keyColumns);
      StructBuilder filled = new StructBuilder(schema.select(kept), rows.size());
      RowKinds.Builder kinds = new RowKinds.Builder();
      int[] passed = new int[rows.size()];
      for (int row = 0; row < rows.size(); row++) {
        key.wrap(keys, row);
        if (rows.isDelete(row)) {
          delete(requireNonNull(rows.kinds()).isMove(row), context);
          filled.appendNull();
          kinds.delete();
        } else if (put(rows, row, filled, context)) {
          kinds.put();
        } else {
          context.reject(
              Rejection.FAILED,
              schema,
              rows.select(new int[] {row}, 1),
              "the change leaves out a value as unchanged, but no earlier row of its key has been read");
          continue;
        }
        passed[filled.size() - 1] = row;
      }
      Batch output = rows.select(passed, filled.size());
      List<Vector> columns = new ArrayList<>(output.columns());
      List<Vector> values = filled.buildBatch().columns();
      for (int index = 0; index < kept.size(); index++) {
        columns.set(kept.get(index), values.get(index));
      }
      context.emit(output.withColumns(columns).withKinds(kinds.build()));
    }

    private void delete(boolean moves, OperatorContext context) {
      ByteReader old = context.state(CURRENT).get(key);
      StateKey place = moves ? key : lastDeleted;
      if (old != null) {
        value.resize(0);
        value.write(old.array(), old.position(), old.remaining());
        context.state(MOVED).put(place, value, KeyValueStore.NEVER);
        context.state(CURRENT).delete(key);
      } else if (!moves) {
        context.state(MOVED).delete(lastDeleted);
      }
    }

    /** Stores a put's values and appends them, unless one of them is not known. */
    private boolean put(Batch rows, int row, StructBuilder filled, OperatorContext context) {
      Unchanged unchanged = rows.kinds() == null ? null : rows.kinds().unchanged(row);
      Batch old = unchanged == null ? null : oldValues(unchanged, context);
      value.resize(0);
      for (int index = 0; index < kept.size(); index++) {
        if (unchanged == null || !unchanged.has(kept.get(index))) {
          ValueCodec.write(rows.column(kept.get(index)), row, value);
        } else if (old != null) {
          ValueCodec.write(old.column(index), 0, value);
        } else {
          return false;
        }
      }
      KeyValueStore current = context.state(CURRENT);
      if (!Columns.holds(current.get(key), value)) {
        current.put(key, value, KeyValueStore.NEVER);
      }
      ValueCodec.readRow(value.reader(), filled);
      return true;
    }

    /**
     * The halves of a key change may come in either order from two partitions, and a history may
     * have the row under its new key already.
     */
    private @Nullable Batch oldValues(Unchanged unchanged, OperatorContext context) {
      byte[] former = unchanged.formerKey();
      ByteReader old = null;
      if (former != null) {
        formerKey.wrap(former, 0, former.length);
        old = context.state(MOVED).get(formerKey);
        old = old != null ? old : context.state(CURRENT).get(formerKey);
      }
      old = old != null ? old : context.state(CURRENT).get(key);
      if (old == null) {
        return null;
      }
      ValueCodec.readRow(old, found);
      if (former != null) {
        context.state(MOVED).delete(formerKey);
      }
      return found.buildBatch();
    }
  }
}
