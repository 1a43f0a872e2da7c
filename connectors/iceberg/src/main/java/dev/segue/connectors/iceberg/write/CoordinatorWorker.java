package dev.segue.connectors.iceberg.write;

import dev.segue.spi.connector.Resources;
import dev.segue.spi.connector.Worker;
import dev.segue.storage.Storage;

/** Lets the coordinator read data files as a task does, for one commit. */
record CoordinatorWorker(Storage storage, Resources resources) implements Worker, AutoCloseable {
  CoordinatorWorker(Storage storage) {
    this(storage, new Resources());
  }

  @Override
  public void close() {
    resources.close();
  }
}
