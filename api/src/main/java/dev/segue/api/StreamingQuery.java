package dev.segue.api;

import dev.segue.api.sql.TimeoutException;
import dev.segue.job.run.RunningQuery;
import dev.segue.spi.option.Durations;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A started query. It is safe for several threads. An interrupt ends a wait with a {@link
 * StreamingQueryException}.
 */
public final class StreamingQuery {
  private static final Duration FOREVER = Duration.ofNanos(Long.MAX_VALUE);

  private final String name;
  private final RunningQuery running;
  private final QueryEvents events;
  private final RuntimeConfig conf;

  StreamingQuery(String name, RunningQuery running, QueryEvents events, RuntimeConfig conf) {
    this.conf = conf;
    this.name = name;
    this.running = running;
    this.events = events;
  }

  /** The checkpoint's id, which is the same in every run. */
  public UUID id() {
    return UUID.fromString(running.id());
  }

  /** This run's id. */
  public UUID runId() {
    return UUID.fromString(running.runId());
  }

  /** Its {@code queryName}, or else its session's name. */
  public String name() {
    return name;
  }

  /** Whether it is still running. */
  public boolean isActive() {
    return !events.hasEnded();
  }

  /** Why it ended, if it failed. */
  public Optional<StreamingQueryException> exception() {
    return Optional.ofNullable(events.failure());
  }

  /** What it is doing, and where it stands. */
  public StreamingQueryStatus status() {
    return new StreamingQueryStatus(
        running.activity(), running.status(), running.outage().isPresent());
  }

  /** The progress of this run's last hundred batches, oldest first. */
  public StreamingQueryProgress[] recentProgress() {
    return events.recentProgress().toArray(StreamingQueryProgress[]::new);
  }

  /** The progress of this run's last batch, or null before the first. */
  public @Nullable StreamingQueryProgress lastProgress() {
    List<StreamingQueryProgress> recent = events.recentProgress();
    return recent.isEmpty() ? null : recent.get(recent.size() - 1);
  }

  /** Prints its plan to standard output, and returns that text. */
  public String explain() {
    System.out.println(running.plan().text());
    return running.plan().text();
  }

  /** Waits until it has ended, and throws a {@link StreamingQueryException} if it failed. */
  public void awaitTermination() {
    awaitTermination(FOREVER);
  }

  /** As {@link #awaitTermination()}, but false if the time runs out first. */
  public boolean awaitTermination(long timeoutMillis) {
    return awaitTermination(Duration.ofMillis(timeoutMillis));
  }

  /** As {@link #awaitTermination()}, but false if the time runs out first. */
  public boolean awaitTermination(Duration timeout) {
    refuseOwnThread();
    try {
      boolean ended = running.awaitEnd(timeout.compareTo(FOREVER) > 0 ? FOREVER : timeout);
      throwFailure();
      return ended;
    } catch (InterruptedException e) {
      throw StreamingQueryException.interrupted(e);
    }
  }

  /**
   * Waits until all that is available now has been committed and written, and throws a {@link
   * StreamingQueryException} if it failed.
   */
  public void processAllAvailable() {
    refuseOwnThread();
    try {
      running.awaitCaughtUp();
    } catch (InterruptedException e) {
      throw StreamingQueryException.interrupted(e);
    }
    if (running.failure().isPresent()) {
      awaitTermination();
    }
  }

  /**
   * Stops it after the batch under way, and waits for that, even if interrupted. A listener or
   * {@code foreachBatch} may call this too, and then does not wait.
   *
   * @throws TimeoutException if that takes longer than {@code spark.sql.streaming.stopTimeout},
   *     which is unlimited by default
   */
  public void stop() {
    Duration timeout =
        conf.stopTimeout().filter(given -> given.compareTo(FOREVER) < 0).orElse(FOREVER);
    if (!stopWithin(timeout)) {
      throw new TimeoutException(
          "the query `"
              + name
              + "` has not stopped within "
              + Durations.format(timeout)
              + ". It will after its batch under way.");
    }
  }

  /** Stops it, however long that takes. */
  void close() {
    stopWithin(FOREVER);
  }

  private boolean stopWithin(Duration timeout) {
    running.requestStop();
    long start = System.nanoTime();
    boolean interrupted = false;
    try {
      while (!events.isOwnThread()) {
        try {
          return running.awaitEnd(timeout.minusNanos(System.nanoTime() - start));
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
      return true;
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  @Override
  public String toString() {
    return "query " + name + (isActive() ? " (active)" : " (ended)");
  }

  RunningQuery running() {
    return running;
  }

  boolean isGone() {
    return events.hasEnded() && !events.isThreadAlive();
  }

  private void throwFailure() {
    StreamingQueryException failure = events.failure();
    if (failure != null) {
      throw failure;
    }
  }

  private void refuseOwnThread() {
    if (events.isOwnThread()) {
      throw new IllegalStateException("a listener or `foreachBatch` cannot wait for its own query");
    }
  }
}
