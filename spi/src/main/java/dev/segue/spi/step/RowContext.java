package dev.segue.spi.step;

import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import java.io.IOException;

/** The part of a task's context that operators and combiners share. */
public interface RowContext {
  /** The batch's id, which is greater than that of any batch that wrote the state. */
  long batchId();

  /**
   * Gives the step's next rows consecutive numbers, and returns the first. Within a batch they rise
   * in read order, but their values depend on the threads.
   */
  long numberRows(int count);

  /** The step's watermarks in this batch. */
  Watermarks watermarks();

  /** Whether the job keeps the rows that fail. If not, a failure must be thrown. */
  boolean keepsFailedRows();

  /**
   * Sets rows aside. They are counted, and kept among the rejects.
   *
   * @param columns the first columns of the rows, which are those to keep
   * @param message why, for people
   */
  void reject(Rejection reason, StructType columns, Batch rows, String message) throws IOException;
}
