package dev.segue.connectors.delta.log;

import dev.segue.storage.Storage;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.MetricsReporter;
import java.util.List;

/** Kernel's default engine on a {@link Storage}, without the report that it logs for each call. */
class LogEngine extends DefaultEngine {
  LogEngine(Storage storage) {
    super(new StorageFileIO(storage));
  }

  @Override
  public List<MetricsReporter> getMetricsReporters() {
    return List.of();
  }
}
