package dev.segue.connectors.delta.sink;

import io.delta.kernel.Transaction;
import io.delta.kernel.TransactionCommitResult;
import io.delta.kernel.commit.CommitFailedException;
import io.delta.kernel.data.Row;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.exceptions.MaxCommitRetryLimitReachedException;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.utils.CloseableIterable;
import java.util.List;
import java.util.Optional;

/**
 * Commits transactions that were built without retries. Kernel's own would ask a store that does
 * not answer 200 times, and would fail at any change to the table's properties.
 */
final class Commits {
  /** How the log names the writer. */
  static final String ENGINE = "Segue";

  private Commits() {}

  /**
   * Tries once, and is empty if the version was taken. After any other failure the commit may have
   * happened.
   */
  static Optional<TransactionCommitResult> attempt(
      Engine engine, Transaction transaction, List<Row> actions) {
    try {
      return Optional.of(
          transaction.commit(
              engine,
              CloseableIterable.inMemoryIterable(Utils.toCloseableIterator(actions.iterator()))));
    } catch (MaxCommitRetryLimitReachedException e) {
      if (e.getCause() instanceof CommitFailedException failure && failure.isConflict()) {
        return Optional.empty();
      }
      throw e;
    }
  }
}
