package dev.segue.job.run;

import dev.segue.job.Job;

/**
 * The engine, found through {@link java.util.ServiceLoader}. Its methods refuse with a {@code
 * SegueException}.
 */
public interface Engine {
  /**
   * Analyses the stream of a job's only output, whatever its sink and mode, reading only what its
   * schemas need.
   */
  PlanSummary describe(Job job, RunOptions options);

  /** Does all that a start does before its first batch, and writes nothing. */
  PlanSummary check(Job job, RunOptions options);

  /** Checks a job, takes its checkpoint, and starts its batches on a thread of their own. */
  RunningQuery start(Job job, RunOptions options, QueryObserver observer);

  /** Reads where a query stands, running or not. */
  QueryStatus status(String checkpoint);

  /** The same engine, under the control of a test. */
  Engine withHooks(TestHooks hooks);
}
