package dev.segue.execution.local;

import dev.segue.storage.ThreadFailures;
import java.io.IOException;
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

  BackgroundTask(Work work) {
    this.work = work;
  }

  /** Waits for the end, through any interrupt, and throws what the work threw. */
  public void await() throws IOException {
    perform();
    if (failure != null) {
      throw ThreadFailures.rethrow(failure);
    }
  }

  /** Whether the work has ended well, so that nobody need await it. */
  boolean hasSucceeded() {
    return isDone && failure == null;
  }

  synchronized void perform() {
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
