package dev.segue.connectors.iceberg.write;

import dev.segue.connectors.iceberg.catalog.TableHandle;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.exceptions.CleanableFailure;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/**
 * One try at a commit, on one state of a table. The library would apply a failed commit to the
 * newer state by itself, without looking at the query's last batch or at the rows again, so here it
 * never sees another.
 */
final class Attempt implements TableOperations {
  private final TableHandle handle;
  private final TableMetadata base;
  private final List<String> ownFiles = new ArrayList<>();

  /**
   * Another commit came first, and this one has certainly not happened. The library deletes its
   * manifests.
   */
  private static final class Conflict extends RuntimeException implements CleanableFailure {}

  /** Starts from the handle's last look. */
  Attempt(TableHandle handle) {
    this.handle = handle;
    base = handle.metadata();
  }

  Transaction begin() {
    return handle.tableOver(this).newTransaction();
  }

  /** Has an update use Segue's threads. */
  static <T extends SnapshotUpdate<T>> T prepare(T update) {
    return update.scanManifestsWith(TableHandle.WORKERS).writeManifestsWith(TableHandle.WORKERS, 1);
  }

  /** Notes a file that is of no use unless this attempt succeeds. */
  void owns(String location) {
    ownFiles.add(location);
  }

  /**
   * Returns false if another commit came first. After any other failure the outcome is unknown, and
   * nothing is deleted.
   */
  boolean commit(Transaction transaction) {
    try {
      transaction.commitTransaction();
      return true;
    } catch (Conflict e) {
      handle.io().deleteFiles(ownFiles);
      return false;
    }
  }

  @Override
  public void commit(TableMetadata from, TableMetadata to) {
    try {
      handle.operations().commit(from, to);
    } catch (CommitFailedException e) {
      // A client that lost its answer and sent the commit again is told of a conflict with itself.
      TableMetadata now = handle.operations().refresh();
      if (now == null || now.snapshot(to.currentSnapshot().snapshotId()) == null) {
        throw new Conflict();
      }
    }
  }

  @Override
  public TableMetadata current() {
    return base;
  }

  @Override
  public TableMetadata refresh() {
    return base;
  }

  @Override
  public boolean requireStrictCleanup() {
    return true;
  }

  @Override
  public FileIO io() {
    return handle.operations().io();
  }

  @Override
  public String metadataFileLocation(String name) {
    return handle.operations().metadataFileLocation(name);
  }

  @Override
  public LocationProvider locationProvider() {
    return handle.operations().locationProvider();
  }
}
