package dev.segue.api;

import dev.segue.job.run.StepStatus;
import java.util.Optional;

/**
 * A source, step or output, with its rows: those of one batch in a query's progress, and of all
 * runs in its status.
 */
public final class StepProgress {
  private final StepStatus step;

  StepProgress(StepStatus step) {
    this.step = step;
  }

  /** Its kind, such as {@code kafka} or {@code filter}. */
  public String step() {
    return step.step();
  }

  /** What the program calls it. */
  public Optional<String> name() {
    return Optional.ofNullable(step.name());
  }

  /** The rows that it took, from all its inputs. */
  public long rowsIn() {
    return step.rowsIn();
  }

  /** The rows that it gave. */
  public long rowsOut() {
    return step.rowsOut();
  }

  /** What its state holds now. */
  public long rowsHeld() {
    return step.rowsHeld();
  }

  /** What those rows are, and what releases them, for people. */
  public Optional<String> waitsFor() {
    return Optional.ofNullable(step.waitsFor());
  }

  @Override
  public String toString() {
    return Reports.json(step);
  }
}
