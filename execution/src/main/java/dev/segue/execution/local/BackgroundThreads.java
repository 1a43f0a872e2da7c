package dev.segue.execution.local;

import dev.segue.job.run.RunOptions;
import dev.segue.job.run.TestHooks;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/**
 * A run's threads that wait for a store, as many as there is work for. They are used again, since
 * starting one would be a noticeable part of a small batch. A run on one thread has none, and nor
 * has a stepped one.
 */
public final class BackgroundThreads implements Executor, AutoCloseable {
  private final boolean isParallel;
  private final boolean allowsOverlap;
  private final ThreadPool pool;

  public BackgroundThreads(RunOptions options, TestHooks hooks) {
    isParallel = options.threads() > 1 && !hooks.isStepped();
    allowsOverlap = isParallel || hooks.alwaysOverlaps();
    pool =
        new ThreadPool("segue-background", options.classLoader(), Executors::newCachedThreadPool);
  }

  /** Whether work really runs beside its caller. */
  public boolean isParallel() {
    return isParallel;
  }

  /** Whether a sync or a commit may be left unfinished while later work goes on. */
  public boolean allowsOverlap() {
    return allowsOverlap;
  }

  /** Starts some work, which the caller must await. Without threads, it only runs then. */
  public BackgroundTask start(BackgroundTask.Work work) {
    BackgroundTask task = new BackgroundTask(work);
    if (isParallel) {
      pool.execute(task::perform);
    }
    return task;
  }

  /** Without threads, this runs the work at once. */
  @Override
  public void execute(Runnable work) {
    if (isParallel) {
      pool.execute(work);
    } else {
      work.run();
    }
  }

  /** Waits for the work under way, and for the threads to end. */
  @Override
  public void close() {
    pool.close();
  }
}
