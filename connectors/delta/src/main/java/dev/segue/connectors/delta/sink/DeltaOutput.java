package dev.segue.connectors.delta.sink;

import dev.segue.connectors.delta.log.DeltaLog;
import dev.segue.connectors.table.sink.OutputTable;
import dev.segue.connectors.table.sink.TableLayout;
import dev.segue.connectors.table.sink.WrittenFile;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.error.UnavailableException;
import dev.segue.spi.sink.SinkContext;
import dev.segue.storage.StoragePaths;
import io.delta.kernel.Operation;
import io.delta.kernel.Snapshot;
import io.delta.kernel.Transaction;
import io.delta.kernel.TransactionCommitResult;
import io.delta.kernel.exceptions.ConcurrentTransactionException;
import io.delta.kernel.internal.TableConfig;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Appends to a table. Each commit carries a transaction id, with the query as its application and
 * the batch as its version.
 */
final class DeltaOutput implements OutputTable {
  private final DeltaLog log;
  private final SinkContext context;
  private final TableLayout layout;

  DeltaOutput(DeltaLog log, Snapshot table, SinkContext context) throws IOException {
    this.log = log;
    this.context = context;
    layout = layoutOf(table);
  }

  @Override
  public String location() {
    return log.location();
  }

  @Override
  public TableLayout layout() {
    return layout;
  }

  @Override
  public String pathOf(String partition, String fileName) {
    return StoragePaths.child(location(), DeltaPartitioner.foldersOf(partition) + fileName);
  }

  @Override
  public long lastBatch(String queryId) throws IOException {
    Snapshot table = newest();
    return log.call(engine -> table.getLatestTransactionVersion(engine, queryId).orElse(-1L));
  }

  @Override
  public void append(String queryId, long batchId, List<WrittenFile> files) throws IOException {
    Snapshot table = newest();
    while (!tryToAppend(table, queryId, batchId, files)) {
      long taken = table.getVersion() + 1;
      table = newest();
      if (table.getVersion() < taken) {
        throw new SegueException(
            "version "
                + taken
                + " of the table `"
                + log.name()
                + "` can be neither written nor read. Something else has the name of its file in `_delta_log`.");
      }
    }
    writeCheckpointIfDue();
  }

  @Override
  public void close() {}

  /** Returns false if another commit took the next version. */
  private boolean tryToAppend(Snapshot table, String queryId, long batchId, List<WrittenFile> files)
      throws IOException {
    if (!layoutOf(table).equals(layout)) {
      // This makes the query open the table again, and fit its later rows to the new columns.
      throw new UnavailableException(
          "the columns of the table `" + log.name() + "` have changed.", null);
    }
    return log.call(
        engine -> {
          Transaction transaction;
          try {
            transaction =
                table
                    .buildUpdateTableTransaction(Commits.ENGINE, Operation.STREAMING_UPDATE)
                    .withTransactionId(queryId, batchId)
                    .withMaxRetries(0)
                    .build(engine);
          } catch (ConcurrentTransactionException alreadyThere) {
            return true;
          }
          AddActions actions = new AddActions(log, table, layout, context.clock().millis());
          Optional<TransactionCommitResult> result =
              Commits.attempt(engine, transaction, files.stream().map(actions::of).toList());
          if (result.isPresent()) {
            log.advanceTo(result.get().getPostCommitSnapshot().orElseThrow());
          }
          return result.isPresent();
        });
  }

  /** It counts from the last checkpoint, so one that a crash prevented is made up for. */
  private void writeCheckpointIfDue() throws IOException {
    Snapshot table = newest();
    Map<String, String> properties = table.getTableProperties();
    long since = table.getVersion() - table.getLogSegment().getCheckpointVersionOpt().orElse(0L);
    // Kernel knows only statistics in JSON, so its checkpoint would lose those of a table that
    // keeps none.
    if (since >= TableConfig.CHECKPOINT_INTERVAL.fromMetadata(properties)
        && TableConfig.CHECKPOINT_WRITE_STATS_AS_JSON.fromMetadata(properties)) {
      log.writeCheckpoint();
    }
  }

  private Snapshot newest() throws IOException {
    return log.newest().orElseThrow(log::missing);
  }

  private TableLayout layoutOf(Snapshot table) throws IOException {
    return log.call(engine -> DeltaLayouts.of(log, table, context.schema()));
  }
}
