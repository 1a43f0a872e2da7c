package dev.segue.api;

import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * Takes each row of a query's output, on the query's thread. After a crash it may get the last
 * batch again, with the same id and rows. An exception stops the query.
 */
public abstract class ForeachWriter<T> {
  /** For subclasses. */
  protected ForeachWriter() {}

  /**
   * Starts a batch, and says whether to process its rows.
   *
   * @param partitionId always 0, since one writer takes the whole batch
   * @param epochId the batch's id
   */
  public abstract boolean open(long partitionId, long epochId);

  /** Takes a row. */
  public abstract void process(T value);

  /**
   * Ends a batch for which {@link #open} has returned, with what {@link #process} threw, if
   * anything.
   */
  public abstract void close(@Nullable Throwable errorOrNull);

  final void write(long batchId, Iterator<T> values) {
    boolean wanted = open(0, batchId);
    try {
      if (wanted) {
        values.forEachRemaining(this::process);
      }
    } catch (RuntimeException | Error failure) {
      try {
        close(failure);
      } catch (RuntimeException second) {
        failure.addSuppressed(second);
      }
      throw failure;
    }
    close(null);
  }
}
