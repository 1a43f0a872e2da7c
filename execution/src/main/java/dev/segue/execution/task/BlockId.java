package dev.segue.execution.task;

import java.io.Serializable;

/** The batches that one task of a stage wrote to one of its buckets. */
public record BlockId(int stage, int task, int bucket) implements Serializable {
  /** The bucket of rows that go on as they are. */
  public static final int ROWS = 0;

  /** The bucket of rejected rows that wait for the columns which the plan did not read. */
  public static final int PARTLY_READ_REJECTS = -1;
}
