package dev.segue.operators.changes;

import static java.util.Objects.requireNonNull;

import dev.segue.spi.step.Changes;
import dev.segue.spi.step.Distribution;
import dev.segue.spi.step.Operator;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.NullVector;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.VectorBuilder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Gives each key's last change of a batch. A delete keeps only its key and what that implies, so no
 * row that a filter dropped shows through.
 */
final class Compaction extends Operator {
  private final StructType schema;
  private final Changes changes;
  private final UnaryOperator<Batch> ending;
  private final LastChanges last = new LastChanges();
  private @Nullable Patches patches;

  /** The ending makes the step's output of those changes. */
  Compaction(StreamType input, UnaryOperator<Batch> ending) {
    this.schema = input.schema();
    this.changes = requireNonNull(input.changes());
    this.ending = ending;
  }

  /** Where the rows must be. */
  static Distribution distributionOf(Changes changes) {
    return changes.isCompact() ? new Distribution.Anywhere() : new Distribution.Single(null);
  }

  @Override
  public void process(int input, Batch rows, OperatorContext context) throws IOException {
    if (changes.isCompact()) {
      emit(rows, context);
      return;
    }
    BytesVector keys = Columns.encodeKeys(rows, changes.key());
    if (patches == null && !changes.omissible().isEmpty()) {
      patches = new Patches(schema, changes.omissible());
    }
    last.add(patches == null ? rows : patches.resolve(rows, keys), keys);
  }

  @Override
  public void finish(OperatorContext context) throws IOException {
    last.drain(rows -> emit(rows, context));
    patches = null;
  }

  private void emit(Batch rows, OperatorContext context) throws IOException {
    List<Vector> columns = new ArrayList<>(rows.columns());
    for (int column = 0; column < schema.size() && rows.kinds() != null; column++) {
      if (!changes.key().contains(column)
          && !changes.implied().contains(column)
          && !(columns.get(column) instanceof NullVector)) {
        columns.set(column, withoutDeleted(columns.get(column), rows));
      }
    }
    context.emit(ending.apply(rows.withColumns(columns)));
  }

  private static Vector withoutDeleted(Vector column, Batch rows) {
    VectorBuilder values = VectorBuilder.of(column.type(), rows.size());
    for (int row = 0; row < rows.size(); row++) {
      if (rows.isDelete(row)) {
        values.appendNull();
      } else {
        values.appendFrom(column, row);
      }
    }
    return values.build();
  }
}
