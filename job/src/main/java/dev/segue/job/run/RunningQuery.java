package dev.segue.job.run;

import dev.segue.spi.error.SegueException;
import java.time.Duration;
import java.util.Optional;

/** A started query. Its methods may be called from any thread. */
public interface RunningQuery {
  /** The checkpoint's id, which is the same in every run. */
  String id();

  String runId();

  PlanSummary plan();

  /** Where it stands, as of the last commit. */
  QueryStatus status();

  Activity activity();

  /** The outage that it is retrying, until the sources and sinks have all answered again. */
  Optional<LastError> outage();

  /** Asks it to stop after the batch under way, or at once if it is waiting. Does not block. */
  void requestStop();

  /** Waits until it has ended and freed all that it held; false if the time ran out first. */
  boolean awaitEnd(Duration most) throws InterruptedException;

  /**
   * Waits until all that is available now has been committed and published, or the query has ended.
   */
  void awaitCaughtUp() throws InterruptedException;

  /**
   * In a stepped run, looks for data and runs one batch. False if none was due, or the query ended
   * first.
   */
  boolean step() throws InterruptedException;

  /** Why it ended, if it failed. The message is fit to show. */
  Optional<SegueException> failure();

  /** What a query is doing just now. */
  record Activity(String message, boolean isDataAvailable, boolean isTriggerActive) {}
}
