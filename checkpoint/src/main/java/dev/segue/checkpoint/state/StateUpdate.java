package dev.segue.checkpoint.state;

import dev.segue.spi.state.KeyValueStore;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * One task's work on some key groups in one batch. Closing it without {@link #finish} discards the
 * groups, so that the next attempt loads them again.
 */
public interface StateUpdate extends Closeable {
  /** A group of the range. Ask for each in rising order, and be done with one before the next. */
  KeyValueStore group(int group) throws IOException;

  /** Makes the changelog durable, and keeps the groups for the next batch. */
  Result finish() throws IOException;

  /**
   * What a task did to its groups.
   *
   * @param changelog null if nothing needed logging
   * @param rows how many entries the groups now hold
   * @param nextExpiry the least of their expiries, or {@code NEVER}
   */
  record Result(
      @Nullable StateFile changelog,
      long rows,
      long updated,
      long removed,
      long memoryBytes,
      long nextExpiry)
      implements Serializable {}

  /**
   * What a task is to do.
   *
   * @param folder the step's folder in the checkpoint
   * @param nextId the id that the version gets if the batch commits; never used for another attempt
   *     of the batch
   * @param evictThrough the batch's watermark, or {@code Long.MIN_VALUE}; always less than {@code
   *     NEVER}
   */
  record Request(
      String folder,
      StateVersion from,
      String nextId,
      int firstGroup,
      int endGroup,
      long evictThrough,
      long epoch)
      implements Serializable {}
}
