package dev.segue.spi.sink;

import dev.segue.spi.option.Node;
import dev.segue.spi.vector.Batch;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where an output's rows go, on the coordinator. A batch's rows are staged out of sight, the
 * checkpoint commits the batch, and then the sink gets {@link #commit}. If a run ends between the
 * last two, the next one settles that batch first. After any failure the engine closes the sink,
 * and makes a new one.
 */
public interface Sink extends Closeable {
  /** What recovery does about a batch that the sink may or may not have. */
  enum Recovery {
    /** Commits it again, with the same id and rows. */
    REPEAT,
    /**
     * Asks {@link #start}, since a commit is a transaction that leaves a mark. Empty batches are
     * not committed.
     */
    ASK,
    /**
     * Nothing. The sink gets each batch before the checkpoint does, so it may see one that is later
     * run again.
     */
    NONE
  }

  /**
   * A run that holds the checkpoint.
   *
   * @param queryId the same in every run, and different for each output of each checkpoint
   * @param epoch greater than that of every run before
   * @param lastCommitted the last batch before any in doubt, or -1
   */
  record Run(String queryId, long epoch, long lastCommitted, @Nullable InDoubt inDoubt)
      implements Serializable {}

  /**
   * A batch that was on its way to the sink at some time, when a run ended.
   *
   * @param note what {@link #prepare} returned for it
   */
  record InDoubt(long batchId, Instant time, @Nullable Node note) implements Serializable {}

  /**
   * One batch's output.
   *
   * @param staged what each task's writer returned, in read order, if the sink has writers
   * @param rows the rows, if it has none. They may be read more than once, until the call returns
   */
  record Commit(long batchId, List<String> staged, Iterable<Batch> rows) {
    public static Commit ofStaged(long batchId, List<String> staged) {
      return new Commit(batchId, staged, List.of());
    }

    public static Commit ofRows(long batchId, Iterable<Batch> rows) {
      return new Commit(batchId, List.of(), rows);
    }
  }

  /** Its kind and destination, for progress. It holds no secret. */
  String description();

  /**
   * All that tells its destination from another, which the checkpoint keeps. It holds no secret.
   */
  default String destination() {
    return description();
  }

  /** Whether a query may run without a checkpoint. */
  default boolean isEphemeral() {
    return false;
  }

  default Recovery recovery() {
    return Recovery.REPEAT;
  }

  /**
   * The least time between batches that suits it, for a job that sets no trigger and has caught up.
   */
  default Duration preferredInterval() {
    return Duration.ZERO;
  }

  /**
   * Checks, before any batch and without writing, that it can be reached and is this query's to
   * write.
   */
  default void check(String queryId) throws IOException {}

  /**
   * Throws if it has a batch after the checkpoint's last, as it has when that is an old copy. It
   * writes nothing.
   *
   * @param lastCommitted the last committed batch, or -1
   */
  default void refuseIfAhead(String queryId, long lastCommitted) throws IOException {}

  /**
   * Starts a run, fencing earlier ones.
   *
   * @return whether it is known to have the batch in doubt
   */
  default boolean start(Run run) throws IOException {
    return false;
  }

  /**
   * What stages its rows in tasks, once it has started. Without writers, the engine stages them.
   */
  default Optional<SinkWriter.Factory> writers() {
    return Optional.empty();
  }

  /**
   * Whether, on a cluster, tasks may each make such a sink, start it and commit their own rows to
   * it before the checkpoint commits. Rows may then come twice, and out of order. Only plain rows
   * go that way.
   */
  default boolean takesRowsInTasks() {
    return false;
  }

  /**
   * Gets ready for a batch that is about to be logged.
   *
   * @return a note to log with it, such as where to ask whether it arrived. It holds no secret
   */
  default @Nullable Node prepare(Commit batch) throws IOException {
    return null;
  }

  /**
   * Starts the transaction that decides a batch, while that is being logged as prepared. Nothing
   * may show before {@link #commit}, which may never come, and is also called without this.
   */
  default void begin(Commit batch) throws IOException {}

  /**
   * Takes a batch for good. A sink with writers gets only those batches for which they staged
   * something.
   */
  void commit(Commit batch) throws IOException;

  /** Whether it keeps each batch out of sight until {@link #publish}. */
  default boolean publishesLater() {
    return false;
  }

  /** When the committed rows that it keeps out of sight are due; empty if it keeps none. */
  default Optional<Instant> publishesAt() {
    return Optional.empty();
  }

  /** Shows those rows. It is called when they are due, and at a clean stop. */
  default void publish() throws IOException {}

  /**
   * Deletes what this run and earlier ones staged and never committed. It is called only when no
   * batch is in doubt: after recovery, and at a clean stop.
   */
  default void discardUncommitted() throws IOException {}

  @Override
  default void close() throws IOException {}
}
