package dev.segue.job.run;

import dev.segue.storage.StorageFactory;
import java.time.Clock;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Where the test kit and Segue's own tests reach into a run. The defaults are those of a real run.
 * A test gives its hooks to {@link Engine#withHooks}, or to a writer as the option {@link #OPTION}.
 */
public interface TestHooks {
  String OPTION = "testHooks";

  TestHooks NONE = new TestHooks() {};

  /** The options to run with, given those that were asked for. */
  default RunOptions adjust(RunOptions options) {
    return options;
  }

  default Clock clock() {
    return Clock.systemUTC();
  }

  /** How files are reached; null for the real stores. */
  default @Nullable StorageFactory storage() {
    return null;
  }

  /** Whether batches run only on {@link RunningQuery#step}. */
  default boolean isStepped() {
    return false;
  }

  /**
   * Whether syncs and commits overlap later work even where that gains nothing, so that small tests
   * meet that order.
   */
  default boolean alwaysOverlaps() {
    return false;
  }

  /**
   * The heap that the run's state may take before it moves to disk, so that small tests get there.
   */
  default OptionalLong stateHeapBytes() {
    return OptionalLong.empty();
  }

  /** Hears of the query, before its start returns. */
  default void started(RunningQuery query) {}
}
