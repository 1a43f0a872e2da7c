package dev.segue.connectors.delta.log;

import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.delta.kernel.types.StructType;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/**
 * Chooses the {@code remove} actions of one checkpoint. Kernel would keep that of a file which was
 * restored since, and so both add and remove the file. It would also drop those of the last
 * checkpoint, so that a vacuum deletes their files too soon.
 */
final class Tombstones {
  private final Engine engine;
  private final long oldestMillis;
  private final Set<String> seenFiles = new HashSet<>();

  Tombstones(Engine engine, long oldestMillis) {
    this.engine = engine;
    this.oldestMillis = oldestMillis;
  }

  /** Actions come newest first, so the first for each file is the one that counts. */
  FilteredColumnarBatch select(FilteredColumnarBatch batch) {
    ColumnarBatch actions = batch.getData();
    ColumnVector chosen = batch.getSelectionVector().orElseThrow();
    FileActions adds = FileActions.of(actions, "add");
    FileActions removes = FileActions.of(actions, "remove");
    ColumnVector times = child(removes.actions(), "deletionTimestamp");
    boolean[] kept = new boolean[actions.getSize()];
    for (int row = 0; row < kept.length; row++) {
      kept[row] = chosen.getBoolean(row);
      if (!removes.actions().isNullAt(row)) {
        kept[row] =
            seenFiles.add(removes.keyAt(row))
                && !times.isNullAt(row)
                && times.getLong(row) > oldestMillis;
      } else if (!adds.actions().isNullAt(row)) {
        seenFiles.add(adds.keyAt(row));
      }
    }
    return new FilteredColumnarBatch(
        actions,
        Optional.of(engine.getExpressionHandler().createSelectionVector(kept, 0, kept.length)));
  }

  private static ColumnVector child(ColumnVector struct, String name) {
    return struct.getChild(((StructType) struct.getDataType()).indexOf(name));
  }

  private record FileActions(ColumnVector actions, ColumnVector paths, ColumnVector vectors) {
    static FileActions of(ColumnarBatch batch, String kind) {
      ColumnVector actions = batch.getColumnVector(batch.getSchema().indexOf(kind));
      return new FileActions(actions, child(actions, "path"), child(actions, "deletionVector"));
    }

    /** The log knows a file by its path and its deletion vector. */
    String keyAt(int row) {
      return paths.getString(row)
          + (vectors.isNullAt(row)
              ? ""
              : " " + DeletionVectorDescriptor.fromColumnVector(vectors, row).getUniqueId());
    }
  }
}
