package dev.segue.checkpoint.state;

import dev.segue.checkpoint.store.GroupStores;
import dev.segue.checkpoint.store.HeapBudget;
import dev.segue.checkpoint.store.RocksDatabase;
import dev.segue.checkpoint.store.SpillingStores;
import dev.segue.job.run.RunOptions;
import dev.segue.storage.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The keyed state that one process holds for one run. It is only a cache of the checkpoint's files:
 * a group that is not at the version that a task asks for is loaded again. Several threads may use
 * it, on different groups.
 */
public final class StateStores implements Closeable {
  private final Storage storage;
  private final GroupStores backend;
  private final Map<String, GroupCache> cachesByFolder = new ConcurrentHashMap<>();

  public StateStores(Storage storage, RunOptions.StateBackend backend) {
    this(storage, backend, HeapBudget.ofProcess());
  }

  public StateStores(Storage storage, RunOptions.StateBackend backend, HeapBudget budget) {
    this.storage = storage;
    this.backend =
        switch (backend) {
          case MEMORY -> new SpillingStores(budget);
          case ROCKSDB -> RocksDatabase.onFirstUse();
        };
  }

  /** Starts one task's work on a range of key groups. */
  public StateUpdate begin(StateUpdate.Request request) {
    GroupCache cache = cachesByFolder.computeIfAbsent(request.folder(), folder -> new GroupCache());
    return new RangeUpdate(request, storage, backend, cache);
  }

  /** Frees everything. No task may be running. */
  @Override
  public void close() throws IOException {
    cachesByFolder.clear();
    backend.close();
  }
}
