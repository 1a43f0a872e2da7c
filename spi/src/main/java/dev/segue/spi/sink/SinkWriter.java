package dev.segue.spi.sink;

import dev.segue.spi.connector.Worker;
import dev.segue.spi.vector.Batch;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.util.Map;
import java.util.Optional;

/**
 * Stages one attempt of one task's rows, out of sight. {@code close} without {@code finish}
 * abandons them.
 */
public interface SinkWriter extends Closeable {
  /** The metric of the values that got an apostrophe, so that a spreadsheet does not run them. */
  String ESCAPED_FORMULAS = "numEscapedFormulas";

  void write(Batch batch) throws IOException;

  /**
   * Makes the rows durable, and returns one short name for all its files, or empty if it had no
   * rows.
   */
  Optional<String> finish() throws IOException;

  /** What it has counted, by name, once it has finished. Progress gives the tasks' sums. */
  default Map<String, Long> metrics() {
    return Map.of();
  }

  /** Opens writers, in any process. */
  interface Factory extends Serializable {
    /** Starts one attempt of a task. Attempts never share a file. */
    SinkWriter open(Worker worker, long batchId, int task) throws IOException;
  }
}
