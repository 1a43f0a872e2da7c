package dev.segue.spi.source;

import dev.segue.spi.connector.Worker;
import dev.segue.spi.option.Node;
import dev.segue.spi.vector.BatchConsumer;
import java.io.IOException;
import java.io.Serializable;

/**
 * A part of a batch that one task reads, in this process or another, perhaps more than once and
 * then with the same rows. How a source splits never depends on the number of threads.
 */
public interface Split extends Serializable {
  /** About how many rows it holds, for sharing out work. */
  long estimatedRows();

  /**
   * Gives its rows in order, each batch with the origin of one lane.
   *
   * @return what its source needs to know, such as where it ended
   */
  Node read(Worker worker, ReadProblems problems, BatchConsumer out) throws IOException;

  /**
   * A split that gives the same rows at the same positions, with every column. The engine reads it
   * when it keeps a rejected row, some of whose columns the plan did not need.
   */
  default Split withAllColumns() {
    return this;
  }

  /** The same, less any rows that a filter passes over. */
  default Node read(
      Worker worker, ReadProblems problems, StatisticsFilter filter, BatchConsumer out)
      throws IOException {
    return read(worker, problems, out);
  }
}
