package dev.segue.connectors.delta.log;

import dev.segue.storage.Storage;
import dev.segue.storage.StoragePaths;
import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.defaults.engine.DefaultParquetHandler;
import io.delta.kernel.engine.ParquetHandler;
import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterator;
import java.io.Closeable;
import java.io.IOException;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * The engine for writing one checkpoint. It mends two ways in which Kernel's own would lose files.
 */
final class CheckpointEngine extends LogEngine {
  private final Storage storage;
  private final long oldestTombstoneMillis;
  private final Set<String> seenFiles = new HashSet<>();

  CheckpointEngine(Storage storage, long oldestTombstoneMillis) {
    super(storage);
    this.storage = storage;
    this.oldestTombstoneMillis = oldestTombstoneMillis;
  }

  @Override
  public ParquetHandler getParquetHandler() {
    return new DefaultParquetHandler(new StorageFileIO(storage)) {
      /**
       * Kernel finishes the file even if it cannot read the whole log, so the file gets its name
       * only afterwards.
       */
      @Override
      public void writeParquetFileAtomically(
          String path, CloseableIterator<FilteredColumnarBatch> actions) throws IOException {
        String draft =
            StoragePaths.child(StoragePaths.parent(path), "." + UUID.randomUUID() + ".tmp");
        try (Closeable cleanUp = () -> storage.delete(draft)) {
          super.writeParquetFileAtomically(
              draft, actions.map(CheckpointEngine.this::withRightTombstones));
          storage.move(draft, path);
        }
      }
    };
  }

  /**
   * Kernel keeps the tombstone of a file that was restored since, which hides the file from Spark.
   * It also drops those of the last checkpoint, so a vacuum would delete their files too soon.
   * Actions come newest first, so the first for each file is the one that counts.
   */
  private FilteredColumnarBatch withRightTombstones(FilteredColumnarBatch batch) {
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
                && times.getLong(row) > oldestTombstoneMillis;
      } else if (!adds.actions().isNullAt(row)) {
        seenFiles.add(adds.keyAt(row));
      }
    }
    return new FilteredColumnarBatch(
        actions, Optional.of(getExpressionHandler().createSelectionVector(kept, 0, kept.length)));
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
