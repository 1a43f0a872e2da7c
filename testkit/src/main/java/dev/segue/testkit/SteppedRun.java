package dev.segue.testkit;

import static java.util.Objects.requireNonNull;

import dev.segue.job.run.RunningQuery;
import dev.segue.job.run.TestHooks;
import java.time.Clock;
import org.jspecify.annotations.Nullable;

/** One run of a harness's query, whose batches wait to be asked for. */
final class SteppedRun implements TestHooks {
  private final Clock clock;
  private @Nullable RunningQuery running;

  SteppedRun(Clock clock) {
    this.clock = clock;
  }

  @Override
  public boolean isStepped() {
    return true;
  }

  @Override
  public Clock clock() {
    return clock;
  }

  @Override
  public void started(RunningQuery query) {
    running = query;
  }

  /** Runs a batch; false if none was due, or the query ended. */
  boolean step() {
    try {
      return requireNonNull(running).step();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("interrupted while a batch ran", e);
    }
  }

  boolean hasFailed() {
    return requireNonNull(running).failure().isPresent();
  }
}
