package dev.segue.model.connector;

import dev.segue.model.vector.Batch;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A sink whose tasks write out of sight. What they wrote is published once the batch has committed.
 */
public non-sealed interface StagingSink extends Sink {
  /**
   * Throws if the query has published a batch after its checkpoint's last, as it has when that is
   * an old copy. It writes nothing.
   *
   * @param lastCommitted the last committed batch, or -1
   */
  default void refuseIfAhead(String queryId, long lastCommitted) throws IOException {}

  /**
   * Starts a run that holds the checkpoint: publishes what the last commit staged, then deletes
   * what this query's earlier runs staged and never committed.
   */
  Writers start(String queryId, long epoch, List<String> committed) throws IOException;

  /**
   * Makes a committed batch's output visible. It may be repeated, and what is gone counts as
   * published.
   *
   * @param staged what each task's writer returned, in read order
   */
  void publish(List<String> staged) throws IOException;

  /** Deletes what this run staged and did not commit. Called only when no commit is in doubt. */
  void discardUnpublished() throws IOException;

  /** Opens writers, in any process. */
  interface Writers extends Serializable {
    /** Starts one attempt of a task. Attempts never share a file. */
    Writer open(Worker worker, long batchId, int task) throws IOException;
  }

  /** Writes one attempt's rows. {@code close} without {@code finish} abandons them. */
  interface Writer extends Closeable {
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
  }
}
