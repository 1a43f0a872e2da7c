package dev.segue.execution.local;

import dev.segue.job.run.RunOptions;
import dev.segue.job.run.TestHooks;
import java.io.IOException;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * A storage call that can overlap the work on rows. It runs once: on another thread, or else when
 * it is first awaited.
 */
public final class BackgroundTask {
  private final Work work;
  private volatile boolean isDone;
  private @Nullable Throwable failure;

  /** What it does. */
  @FunctionalInterface
  public interface Work {
    void run() throws IOException;
  }

  private BackgroundTask(Work work) {
    this.work = work;
  }

  /** Whether a run may leave work to background tasks at all. */
  public static boolean isAllowed(RunOptions options, TestHooks hooks) {
    return hooks.alwaysOverlaps() || mayUseThreads(options, hooks);
  }

  /** Whether waits for a store may go to threads of their own, beside the work on rows. */
  public static boolean mayUseThreads(RunOptions options, TestHooks hooks) {
    return options.threads() > 1 && !hooks.isStepped();
  }

  /** Starts some work, which the caller must await. With one thread, it only runs then. */
  public static BackgroundTask start(Executor threads, RunOptions options, Work work) {
    BackgroundTask task = deferred(work);
    if (options.threads() > 1) {
      threads.execute(task::perform);
    }
    return task;
  }

  /** Work that runs when it is awaited. */
  public static BackgroundTask deferred(Work work) {
    return new BackgroundTask(work);
  }

  /** Waits for the end, through any interrupt, and throws what the work threw. */
  public void await() throws IOException {
    perform();
    if (failure instanceof IOException e) {
      throw e;
    } else if (failure instanceof RuntimeException e) {
      throw e;
    } else if (failure instanceof Error e) {
      throw e;
    }
  }

  /** Whether the work has ended well, so that nobody need await it. */
  boolean hasSucceeded() {
    return isDone && failure == null;
  }

  private synchronized void perform() {
    if (!isDone) {
      try {
        work.run();
      } catch (IOException | RuntimeException | Error e) {
        failure = e;
      }
      isDone = true;
    }
  }
}
