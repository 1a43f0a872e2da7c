package dev.segue.planner.analysis;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.sink.OutputMode;
import org.jspecify.annotations.Nullable;

/**
 * The place of some steps in a job, which decides whether and under what name they keep state.
 *
 * @param owner the stream or output by which the checkpoint knows their state and watermarks
 * @param mode that of the output that they feed
 * @param refusal why no step there may keep state; null if it may
 */
record Placement(String owner, OutputMode mode, @Nullable String refusal) {
  Placement ownedBy(String name) {
    return new Placement(name, mode, refusal);
  }

  Placement inside(String enclosure) {
    return new Placement(
        owner, mode, enclosure + ". Only steps that keep nothing between batches may stand there.");
  }

  Placement inChild(String name) {
    return new Placement(
        owner,
        mode,
        "the child `"
            + name
            + "`. Put it after the sequence, so that its state carries across the seam.");
  }

  /** This placement, if a step there may keep state. */
  Placement requireState() {
    if (refusal != null) {
      throw new SegueException("this step cannot stand inside " + refusal);
    }
    return this;
  }
}
