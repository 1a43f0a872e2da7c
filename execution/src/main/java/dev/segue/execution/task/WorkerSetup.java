package dev.segue.execution.task;

import dev.segue.job.run.RunOptions;
import dev.segue.planner.context.PlannerContext;
import dev.segue.storage.NativeLibraries;
import dev.segue.storage.Storage;
import dev.segue.storage.StorageFactory;
import dev.segue.storage.Stores;
import java.io.Serializable;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a process needs before it can run a query's tasks.
 *
 * @param id differs for every attempt of every run
 * @param storage null for the real stores
 */
public record WorkerSetup(
    String id,
    PlannerContext.Settings settings,
    Map<String, String> hadoop,
    @Nullable StorageFactory storage,
    RunOptions.StateBackend state)
    implements Serializable {
  /** Opens the storage, which the caller closes. */
  public Storage openStorage() {
    NativeLibraries.confine();
    return storage == null ? Stores.open(hadoop) : storage.open(hadoop);
  }

  @Override
  public String toString() {
    return "setup " + id;
  }
}
