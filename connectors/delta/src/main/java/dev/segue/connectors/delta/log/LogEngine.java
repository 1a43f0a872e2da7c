package dev.segue.connectors.delta.log;

import dev.segue.storage.Storage;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.MetricsReporter;
import io.delta.kernel.engine.ParquetHandler;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Kernel's default engine on Segue's storage and Parquet code, without the report that it logs for
 * each call.
 */
final class LogEngine extends DefaultEngine {
  private final CheckpointFiles checkpoints;

  /** Passes the actions for a new checkpoint through a selection. */
  LogEngine(Storage storage, UnaryOperator<FilteredColumnarBatch> selection) {
    super(new StorageFileIO(storage));
    checkpoints = new CheckpointFiles(storage, selection);
  }

  @Override
  public ParquetHandler getParquetHandler() {
    return checkpoints;
  }

  @Override
  public List<MetricsReporter> getMetricsReporters() {
    return List.of();
  }
}
