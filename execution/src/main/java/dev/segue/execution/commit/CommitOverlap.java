package dev.segue.execution.commit;

import dev.segue.execution.local.BackgroundTask;
import dev.segue.execution.local.BackgroundThreads;
import dev.segue.execution.sequence.ActiveSource;
import dev.segue.job.run.TestHooks;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lets one batch's commit run beside the next batch's tasks. Those only stage their results, so a
 * failed commit costs both batches and nothing else. The log still gets one entry at a time, in
 * order.
 */
public final class CommitOverlap {
  /** Sources tidy up only after a commit that overlaps nothing. */
  private static final int BATCHES_PER_PLAIN_COMMIT = 16;

  private final TestHooks hooks;
  private final BackgroundThreads threads;
  private @Nullable UnderWay underWay;

  private record UnderWay(BackgroundTask commit, Runnable report) {}

  public CommitOverlap(BackgroundThreads threads, TestHooks hooks) {
    this.threads = threads;
    this.hooks = hooks;
  }

  /** Whether another full batch follows at once. A slow one would hold up this batch's report. */
  public boolean suits(long batchId, List<ActiveSource> sources) {
    return threads.allowsOverlap()
        && (batchId + 1) % BATCHES_PER_PLAIN_COMMIT != 0
        && sources.stream()
            .anyMatch(
                source -> source.hasBacklog() && (hooks.alwaysOverlaps() || !source.isThrottled()));
  }

  /** Starts a commit. If it succeeds, {@link #await} runs its report. */
  public void start(BackgroundTask.Work commit, Runnable report) {
    underWay = new UnderWay(threads.start(commit), report);
  }

  public boolean isUnderWay() {
    return underWay != null;
  }

  /** Waits for the commit under way, if any, and throws if it failed. */
  public void await() throws IOException {
    UnderWay awaited = underWay;
    underWay = null;
    if (awaited != null) {
      awaited.commit().await();
      awaited.report().run();
    }
  }
}
