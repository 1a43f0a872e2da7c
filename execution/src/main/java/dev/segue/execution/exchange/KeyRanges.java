package dev.segue.execution.exchange;

import java.io.Serializable;

/**
 * Divides a step's key groups among its tasks. Task {@code t} reads bucket {@code t + 1} of each
 * sender.
 */
public record KeyRanges(int groups, int tasks) implements Serializable {
  /** Where a task's range starts, and so where the one before it ends. */
  public int firstGroup(int task) {
    return (int) ((long) task * groups / tasks);
  }

  public static int bucketOf(int task) {
    return task + 1;
  }
}
