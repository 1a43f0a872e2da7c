package dev.segue.connectors.iceberg.write;

import dev.segue.connectors.iceberg.catalog.TableHandle;
import dev.segue.connectors.table.TableColumn;
import dev.segue.connectors.table.sink.OutputTable;
import dev.segue.connectors.table.sink.Staging;
import dev.segue.connectors.table.sink.TableLayout;
import dev.segue.connectors.table.sink.WrittenFile;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.error.UnavailableException;
import dev.segue.spi.sink.SinkContext;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.Transaction;
import org.jspecify.annotations.Nullable;

/**
 * Commits a query's batches. Its last batch is a property of the table, since a mark in a snapshot
 * would go when that expires.
 */
final class IcebergOutput implements OutputTable {
  private static final int MOST_ATTEMPTS = 100;
  private static final int LONGEST_PAUSE_MILLIS = 500;

  private final TableHandle handle;
  private final SinkContext context;
  private final @Nullable String uuid;
  private final TableLayout layout;
  private final NewFiles places;
  private final Upkeep upkeep;

  /** Owns the handle, whose table exists. */
  IcebergOutput(TableHandle handle, List<TableColumn> columns, SinkContext context) {
    this.handle = handle;
    TableMetadata table = handle.metadata();
    this.context = context;
    uuid = table.uuid();
    layout =
        new TableLayout(
            columns,
            Set.of(),
            new SpecPartitioner(table.spec(), columns),
            NewFiles.compressionOf(table));
    places = new NewFiles(handle, table);
    upkeep = new Upkeep(handle, context);
  }

  @Override
  public String location() {
    return handle.io().pathOf(handle.io().rootOf(handle.metadata()));
  }

  @Override
  public TableLayout layout() {
    return layout;
  }

  @Override
  public String pathOf(String partition, String fileName) {
    return handle
        .io()
        .pathOf(
            places.locationOf(
                SpecPartitioner.Partition.parse(partition, handle.metadata()), fileName));
  }

  @Override
  public long lastBatch(String queryId) throws IOException {
    handle.refreshExisting();
    if (uuid != null && !uuid.equals(handle.metadata().uuid())) {
      throw new SegueException(
          "the table `" + handle.name() + "` was replaced by another while the query wrote to it.");
    }
    return handle.metadata().propertyAsLong(markerOf(queryId), -1);
  }

  @Override
  public void append(String queryId, long batchId, List<WrittenFile> files) throws IOException {
    upsert(queryId, batchId, files, List.of());
  }

  @Override
  public void upsert(
      String queryId, long batchId, List<WrittenFile> files, List<WrittenFile> keyFiles)
      throws IOException {
    for (int attempts = 1; lastBatch(queryId) < batchId; attempts++) {
      if (handle.call(() -> tryCommit(queryId, batchId, files, keyFiles))) {
        return;
      } else if (attempts == MOST_ATTEMPTS) {
        throw new UnavailableException(
            "other writers came first in "
                + attempts
                + " tries to commit to the table `"
                + handle.name()
                + "`.",
            null);
      }
      pause(attempts);
    }
  }

  @Override
  public void maintain(Staging staging) throws IOException {
    upkeep.afterCommit(staging);
  }

  @Override
  public void close() {
    handle.close();
  }

  /**
   * There is always a new snapshot, since a REST catalog checks only the snapshot, and not the
   * properties, against what this try saw.
   */
  private boolean tryCommit(
      String queryId, long batchId, List<WrittenFile> files, List<WrittenFile> keyFiles)
      throws IOException {
    Attempt attempt = new Attempt(handle);
    List<org.apache.iceberg.DataFile> added =
        files.stream()
            .map(
                file ->
                    places.describe(
                        file, SpecPartitioner.Partition.parse(file.partition(), attempt.current())))
            .toList();
    Transaction transaction = attempt.begin();
    try {
      List<RowRemover.Removal> removals =
          keyFiles.isEmpty()
              ? List.of()
              : new RowRemover(handle, attempt, context).remove(keyFiles);
      if (removals.isEmpty()) {
        AppendFiles append = Attempt.prepare(transaction.newAppend());
        added.forEach(append::appendFile);
        append.commit();
      } else {
        RowDelta delta = Attempt.prepare(transaction.newRowDelta());
        added.forEach(delta::addRows);
        delta.validateFromSnapshot(attempt.current().currentSnapshot().snapshotId());
        removals.forEach(removal -> removal.addTo(delta));
        delta.commit();
      }
    } catch (NoSuchFileException e) {
      // Another writer's expiry may have deleted a file of this state, and another run its keys.
      handle.refreshExisting();
      if (Objects.equals(
          handle.metadata().metadataFileLocation(), attempt.current().metadataFileLocation())) {
        throw e;
      }
      return false;
    }
    transaction.updateProperties().set(markerOf(queryId), Long.toString(batchId)).commit();
    return attempt.commit(transaction);
  }

  private static String markerOf(String queryId) {
    return "segue.last-batch." + queryId;
  }

  private static void pause(int attempts) throws InterruptedIOException {
    try {
      Thread.sleep(
          ThreadLocalRandom.current().nextInt(Math.min(LONGEST_PAUSE_MILLIS, 20 * attempts)));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while waiting to commit");
    }
  }
}
