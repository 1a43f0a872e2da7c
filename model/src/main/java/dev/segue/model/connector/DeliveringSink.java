package dev.segue.model.connector;

import dev.segue.model.tree.Node;
import dev.segue.model.vector.Batch;
import java.io.IOException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A sink that the coordinator hands each batch's rows to, just before the batch commits. */
public non-sealed interface DeliveringSink extends Sink {
  /** What recovery does about a batch that was being delivered when its run ended. */
  enum Recovery {
    /**
     * Asks {@link #start}, then commits the batch or plans it again. Empty batches are not
     * delivered.
     */
    ASK,
    /** Delivers the same rows again, under the same id. */
    REPLAY,
    /** Plans it again. */
    NONE
  }

  /**
   * A batch whose commit record was logged as prepared at some time.
   *
   * @param note what {@link #prepare} returned for it
   */
  record Prepared(long batchId, Instant time, @Nullable Node note) {}

  Recovery recovery();

  /**
   * Starts a run that holds the checkpoint, fencing earlier ones.
   *
   * @param lastCommitted the last committed batch, or -1
   * @return whether the batch in doubt was delivered; only a sink that can be asked returns true
   */
  default boolean start(String queryId, long lastCommitted, @Nullable Prepared inDoubt)
      throws IOException {
    return false;
  }

  /**
   * Gets ready for a batch that is about to be logged as prepared.
   *
   * @return a note to log with it, such as where to ask whether it arrived. It holds no secret.
   */
  default @Nullable Node prepare(long batchId, Iterable<Batch> rows) throws IOException {
    return null;
  }

  /** Delivers a batch. The rows may be read more than once, until this returns. */
  void deliver(long batchId, Iterable<Batch> rows) throws IOException;
}
