package dev.segue.api;

import dev.segue.job.run.SequenceStatus;
import dev.segue.spi.option.Scalars;

/** Where a sequence stands. A plain stream counts as a sequence of one. */
public final class SequenceProgress {
  private final SequenceStatus sequence;

  SequenceProgress(SequenceStatus sequence) {
    this.sequence = sequence;
  }

  /** The position of the child that is being read, from 0. */
  public int activeChildIndex() {
    return sequence.activeChildIndex();
  }

  /** Its children in order. */
  public Child[] children() {
    return sequence.children().stream().map(Child::new).toArray(Child[]::new);
  }

  @Override
  public String toString() {
    return Reports.json(sequence);
  }

  /** One child of a sequence. */
  public static final class Child {
    private final SequenceStatus.Child child;

    private Child(SequenceStatus.Child child) {
      this.child = child;
    }

    /** Its name. */
    public String name() {
      return child.name();
    }

    /** Its turn: {@code drained}, {@code active} or {@code waiting}. */
    public String state() {
      return Scalars.spell(child.state());
    }

    /** The rows read from it in all runs. */
    public long rows() {
      return child.rows();
    }

    @Override
    public String toString() {
      return Reports.json(child);
    }
  }
}
