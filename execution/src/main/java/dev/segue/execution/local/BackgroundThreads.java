package dev.segue.execution.local;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Threads that wait for a store, as many as there is work for. They are used again, since starting
 * one would be a noticeable part of a small batch.
 */
public final class BackgroundThreads implements Executor, AutoCloseable {
  private final Set<Thread> started = ConcurrentHashMap.newKeySet();
  private final ExecutorService pool;

  public BackgroundThreads(String name, ClassLoader loader) {
    pool =
        Executors.newCachedThreadPool(
            work -> {
              Thread thread = EngineThreads.create(name, loader, work);
              thread.setDaemon(true);
              started.removeIf(earlier -> earlier.getState() == Thread.State.TERMINATED);
              started.add(thread);
              return thread;
            });
  }

  @Override
  public void execute(Runnable work) {
    pool.execute(work);
  }

  /** Waits for the work under way, and for the threads to end. */
  @Override
  public void close() {
    pool.shutdown();
    started.forEach(EngineThreads::join);
  }
}
