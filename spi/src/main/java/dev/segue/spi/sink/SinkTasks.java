package dev.segue.spi.sink;

import dev.segue.spi.connector.Worker;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;

/**
 * Runs the work on rows that a sink's commit needs, such as merging files, so that a cluster's
 * driver does not do it.
 */
public interface SinkTasks {
  /**
   * Work that may run in any process, and more than once. Attempts never share a file.
   *
   * @param <R> its result, which is small and holds no rows
   */
  interface Task<R extends Serializable> extends Serializable {
    R run(Worker worker) throws IOException;
  }

  /** How many tasks can run at once. */
  int parallelism();

  /**
   * Returns each task's result in order, once the files that they wrote are durable. A task's
   * {@link java.nio.file.NoSuchFileException} is thrown as such.
   */
  <R extends Serializable> List<R> run(List<? extends Task<R>> tasks) throws IOException;
}
