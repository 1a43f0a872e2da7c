package dev.segue.spi.sink;

import dev.segue.spi.connector.Resources;
import dev.segue.spi.connector.Worker;
import dev.segue.storage.Storage;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** Runs a sink's tasks one after another on the caller's thread. */
record DirectSinkTasks(Storage storage) implements SinkTasks {
  private record DirectWorker(Storage storage, Resources resources) implements Worker {}

  @Override
  public int parallelism() {
    return 1;
  }

  @Override
  public <R extends Serializable> List<R> run(List<? extends SinkTasks.Task<R>> tasks)
      throws IOException {
    List<R> results = new ArrayList<>();
    try (Resources resources = new Resources()) {
      for (SinkTasks.Task<R> task : tasks) {
        results.add(task.run(new DirectWorker(storage, resources)));
      }
    }
    return results;
  }
}
