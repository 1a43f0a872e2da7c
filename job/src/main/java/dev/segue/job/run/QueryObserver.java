package dev.segue.job.run;

import dev.segue.spi.error.SegueException;
import org.jspecify.annotations.Nullable;

/** Receives a query's events, on the query's thread. What it throws is logged and ignored. */
public interface QueryObserver {
  /** Called before the first batch. */
  default void started(RunningQuery query) {}

  /** Called after each batch is committed and published. */
  default void progressed(Progress progress) {}

  /** Called when a sequence has moved to its next child. */
  default void crossed(Seam seam) {}

  /** Called when a sequence's final child has first caught up, with the counts filled in. */
  default void caughtUp(Seam seam) {}

  /** Called for what does not stop the query, such as a retry or a gap. */
  default void warned(String message) {}

  /** Called last, when all is freed. */
  default void ended(@Nullable SegueException failure) {}
}
