package dev.segue.execution.local;

import dev.segue.job.run.RunOptions;
import dev.segue.job.run.TestHooks;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A storage call that can overlap the work on rows. It runs once: on a thread of its own, or, if
 * the run has only one thread, when it is first awaited.
 */
public final class BackgroundTask {
  private final Work work;
  private final @Nullable Thread thread;
  private volatile boolean isDone;
  private @Nullable Throwable failure;

  /** What it does. */
  @FunctionalInterface
  public interface Work {
    void run() throws IOException;
  }

  private BackgroundTask(String name, RunOptions options, Work work) {
    this.work = work;
    thread =
        options.threads() == 1
            ? null
            : EngineThreads.create(name, options.classLoader(), this::perform);
  }

  /** Whether a run may leave work to background tasks at all. */
  public static boolean isAllowed(RunOptions options, TestHooks hooks) {
    return hooks.alwaysOverlaps() || mayUseThreads(options, hooks);
  }

  /** Whether waits for a store may go to threads of their own, beside the work on rows. */
  public static boolean mayUseThreads(RunOptions options, TestHooks hooks) {
    return options.threads() > 1 && !hooks.isStepped();
  }

  /** Starts some work, which the caller must await. */
  public static BackgroundTask start(String name, RunOptions options, Work work) {
    BackgroundTask task = new BackgroundTask(name, options, work);
    if (task.thread != null) {
      task.thread.start();
    }
    return task;
  }

  /** Waits for the end, through any interrupt, and throws what the work threw. */
  public void await() throws IOException {
    perform();
    if (thread != null) {
      EngineThreads.join(thread);
    }
    if (failure instanceof IOException e) {
      throw e;
    } else if (failure instanceof RuntimeException e) {
      throw e;
    } else if (failure instanceof Error e) {
      throw e;
    }
  }

  /** Whether the work and its thread have ended well, so that nobody need await it. */
  boolean hasSucceeded() {
    return isDone && failure == null && (thread == null || !thread.isAlive());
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
