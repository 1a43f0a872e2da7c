package dev.segue.connectors.iceberg.write;

import dev.segue.connectors.iceberg.catalog.TableHandle;
import dev.segue.connectors.iceberg.read.IcebergColumns;
import dev.segue.connectors.table.sink.Staging;
import dev.segue.spi.error.Failures;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.error.UnavailableException;
import dev.segue.spi.sink.SinkContext;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.ExpireSnapshots;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.CommitFailedException;

/** Keeps a table's files and metadata in proportion to its data, between commits. */
final class Upkeep {
  /** What a table that Segue creates starts with. Its owner may change them. */
  static final Map<String, String> PROPERTIES =
      Map.of(
          IcebergColumns.CREATED_BY_SEGUE, "true",
          TableProperties.MIN_SNAPSHOTS_TO_KEEP, "100",
          TableProperties.MAX_SNAPSHOT_AGE_MS, "1",
          TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, "true",
          TableProperties.METADATA_PREVIOUS_VERSIONS_MAX, "10",
          TableProperties.MANIFEST_MIN_MERGE_COUNT, "20");

  private static final int COMMITS_PER_ROUND = 10;

  /** A backfill spends at most a fifth of its time here. What is left waits for a later round. */
  private static final int REST_PER_ROUND = 4;

  private final TableHandle handle;
  private final SinkContext context;
  private int commitsUntilRound = 1;
  private long restsUntilNanos = System.nanoTime();

  Upkeep(TableHandle handle, SinkContext context) {
    this.handle = handle;
    this.context = context;
  }

  /** Takes a turn after a run's first commit, and then after every few. */
  void afterCommit(Staging staging) throws IOException {
    long start = System.nanoTime();
    if (--commitsUntilRound > 0 || start - restsUntilNanos < 0) {
      return;
    }
    try {
      handle.refreshExisting();
      handle.finishLastCommit();
      handle.call(
          () -> {
            if (handle.metadata().currentSnapshot() != null) {
              new Compactor(handle, context, staging).compact();
            }
            return expireSnapshots();
          });
    } catch (UnavailableException e) {
      throw e;
    } catch (SegueException | NoSuchFileException e) {
      context.warn(
          "the table `"
              + handle.name()
              + "` was not tidied, and keeps its small files until a later try: "
              + Failures.explain(e).detail());
    }
    commitsUntilRound = COMMITS_PER_ROUND;
    restsUntilNanos = start + (System.nanoTime() - start) * (1 + REST_PER_ROUND);
  }

  /** Returns whether any expired. */
  private boolean expireSnapshots() {
    TableMetadata table = handle.metadata();
    if (!table.propertyAsBoolean(IcebergColumns.CREATED_BY_SEGUE, false)
        || !table.propertyAsBoolean(TableProperties.GC_ENABLED, true)) {
      return false;
    }
    ExpireSnapshots expiry =
        handle.tableOver(handle.operations()).expireSnapshots().planWith(TableHandle.WORKERS);
    List<Snapshot> old = expiry.apply();
    if (old.isEmpty()) {
      return false;
    }
    // Naming them makes the library delete only what no snapshot reaches. Its quicker way would
    // delete a Puffin file that still holds live vectors.
    old.forEach(snapshot -> expiry.expireSnapshotId(snapshot.snapshotId()));
    try {
      expiry.commit();
      return true;
    } catch (CommitFailedException e) {
      return false;
    }
  }
}
