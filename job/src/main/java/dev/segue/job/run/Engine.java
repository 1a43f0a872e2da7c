package dev.segue.job.run;

import dev.segue.job.Job;
import java.util.Map;
import java.util.function.Consumer;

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

  /**
   * Runs a job on the start of each source, and closes every window. It touches neither the job's
   * checkpoint nor its sinks, and keeps so many rows of each output.
   */
  JobPreview preview(Job job, RunOptions options, int rows, Consumer<String> warnings);

  /** A checkpoint, reached with some Hadoop properties. Nothing is read yet. */
  StoredQuery checkpoint(String folder, Map<String, String> hadoop, RunOptions options);

  /** The same engine, under the control of a test. */
  Engine withHooks(TestHooks hooks);
}
