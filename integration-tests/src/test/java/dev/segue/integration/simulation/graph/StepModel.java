package dev.segue.integration.simulation.graph;

import java.util.List;

/** What one step should give, worked out row by row. It shares no code with the engine. */
@FunctionalInterface
interface StepModel {
  /** The watermark before any time has been seen. */
  long NO_WATERMARK = Long.MIN_VALUE;

  /** The watermark of the batch that finishes a query. */
  long END = Long.MAX_VALUE - 1;

  /** A time that no watermark reaches. */
  long NEVER = Long.MAX_VALUE;

  /** Takes one batch's input, and gives its output. */
  List<Event> run(ModelBatch batch);

  /** Hears that a batch may come next. */
  default void prepare(Reading reading) {}

  /** The watermark after the step, given the step's own. It is asked after {@link #run}. */
  default long watermarkAfter(long watermark) {
    return watermark;
  }

  /** Whether the watermark frees its state, so that a batch with no data runs when that moves. */
  default boolean evicts() {
    return false;
  }
}
