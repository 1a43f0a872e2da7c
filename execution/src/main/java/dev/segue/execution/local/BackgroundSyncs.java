package dev.segue.execution.local;

import dev.segue.execution.task.TaskRunner;
import dev.segue.spi.connector.Resources;
import dev.segue.storage.FileInfo;
import dev.segue.storage.InputFile;
import dev.segue.storage.Storage;
import dev.segue.storage.StoragePaths;
import java.io.Closeable;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The storage that tasks see. Closing a file only starts its sync or upload, and the batch's commit
 * waits for that instead of the task. So does any other call that names the file.
 */
final class BackgroundSyncs implements Storage {
  /** One for a changelog and one for the output. Beyond these a task syncs by itself. */
  private static final int SYNCS_PER_THREAD = 2;

  private final Storage store;
  private final int mostSyncs;
  private final BackgroundThreads threads;

  /** Each holds a file's buffer, so those that have succeeded are soon dropped. */
  private final Map<String, BackgroundTask> syncsByPath = new ConcurrentHashMap<>();

  private final Map<String, BackgroundTask> untaken = new LinkedHashMap<>();

  BackgroundSyncs(Storage store, int taskThreads, BackgroundThreads threads) {
    this.store = store;
    this.threads = threads;
    mostSyncs = SYNCS_PER_THREAD * taskThreads;
  }

  /** The files closed since the last call. */
  synchronized TaskRunner.Unsynced take() {
    Map<String, BackgroundTask> taken = new LinkedHashMap<>(untaken);
    untaken.clear();
    return () -> {
      for (Map.Entry<String, BackgroundTask> sync : taken.entrySet()) {
        sync.getValue().await();
        syncsByPath.remove(sync.getKey());
      }
    };
  }

  @Override
  public OutputStream create(String path) throws IOException {
    return syncedLater(path, store.create(path));
  }

  @Override
  public OutputStream createUncached(String path) throws IOException {
    return syncedLater(path, store.createUncached(path));
  }

  private OutputStream syncedLater(String path, OutputStream file) {
    return new FilterOutputStream(file) {
      private boolean isClosed;

      @Override
      public void write(byte[] bytes, int start, int length) throws IOException {
        out.write(bytes, start, length);
      }

      @Override
      public void close() throws IOException {
        if (!isClosed) {
          isClosed = true;
          if (!startSync(path, out)) {
            out.close();
          }
        }
      }
    };
  }

  @Override
  public Optional<FileInfo> stat(String path) throws IOException {
    return store.stat(synced(path));
  }

  @Override
  public List<FileInfo> list(String folder) throws IOException {
    return store.list(synced(folder));
  }

  @Override
  public InputFile open(String path) throws IOException {
    return store.open(synced(path));
  }

  @Override
  public boolean createExclusive(String path, byte[] content) throws IOException {
    return store.createExclusive(synced(path), content);
  }

  @Override
  public void overwrite(String path, byte[] content) throws IOException {
    store.overwrite(synced(path), content);
  }

  @Override
  public void move(String from, String to) throws IOException {
    store.move(synced(from), to);
  }

  @Override
  public void link(String from, String to) throws IOException {
    store.link(synced(from), to);
  }

  @Override
  public void delete(String path) throws IOException {
    store.delete(synced(path));
  }

  @Override
  public Optional<Closeable> tryLock(String path) throws IOException {
    return store.tryLock(path);
  }

  /** Waits for the files that no commit took. The store stays open. */
  @Override
  public void close() {
    syncsByPath.values().forEach(sync -> Resources.discard(sync::await));
    syncsByPath.clear();
  }

  private synchronized boolean startSync(String path, OutputStream file) {
    syncsByPath.values().removeIf(BackgroundTask::hasSucceeded);
    untaken.values().removeIf(BackgroundTask::hasSucceeded);
    if (!threads.allowsOverlap() || syncsByPath.size() >= mostSyncs) {
      return false;
    }
    BackgroundTask sync = threads.start(file::close);
    syncsByPath.put(path, sync);
    untaken.put(path, sync);
    return true;
  }

  /** A file or folder, once nothing in it is still being synced. */
  private String synced(String path) throws IOException {
    for (Map.Entry<String, BackgroundTask> sync : syncsByPath.entrySet()) {
      if (StoragePaths.isWithin(sync.getKey(), path)) {
        sync.getValue().await();
      }
    }
    return path;
  }
}
