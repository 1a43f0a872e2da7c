package dev.segue.job.run;

import java.util.List;

/** A sequence's children. A plain stream counts as a sequence of one. */
public record SequenceStatus(int activeChildIndex, List<Child> children) {
  /** A child's turn. */
  public enum State {
    DRAINED,
    ACTIVE,
    WAITING
  }

  /** A child, with the rows read from it in all runs. */
  public record Child(String name, State state, long rows) {}
}
