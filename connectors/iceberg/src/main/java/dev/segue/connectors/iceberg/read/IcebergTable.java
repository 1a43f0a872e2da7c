package dev.segue.connectors.iceberg.read;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.segue.connectors.iceberg.catalog.TableAddress;
import dev.segue.connectors.iceberg.catalog.TableHandle;
import dev.segue.connectors.table.DataFile;
import dev.segue.connectors.table.TableSchema;
import dev.segue.connectors.table.source.ReadColumns;
import dev.segue.connectors.table.source.Table;
import dev.segue.connectors.table.source.Version;
import dev.segue.spi.connector.ConnectorContext;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.CloseableIterable;

/** An Iceberg table's main branch, for a source. A version is a snapshot, ranked by its time. */
public final class IcebergTable implements Table {
  private final TableHandle handle;

  private IcebergTable(TableHandle handle) {
    this.handle = handle;
  }

  /** Takes a first look at a table, which must exist. */
  public static Table open(TableAddress address, ConnectorContext context) throws IOException {
    TableHandle handle = new TableHandle(address, context, false);
    try {
      handle.refreshExisting();
      return new IcebergTable(handle);
    } catch (IOException | RuntimeException e) {
      handle.close();
      throw e;
    }
  }

  @Override
  public String name() {
    return handle.name();
  }

  @Override
  public String id() {
    return requireNonNullElse(handle.metadata().uuid(), NO_ID);
  }

  @Override
  public void refresh() throws IOException {
    handle.refreshExisting();
  }

  @Override
  public Version newest() {
    Snapshot newest = handle.metadata().currentSnapshot();
    return newest == null ? Version.EMPTY : versionOf(newest);
  }

  @Override
  public Optional<Version> find(long id) {
    return Optional.ofNullable(handle.metadata().snapshot(id)).map(IcebergTable::versionOf);
  }

  @Override
  public Optional<Version> asOf(Instant time) {
    return handle.metadata().snapshotLog().stream()
        .filter(entry -> !Instant.ofEpochMilli(entry.timestampMillis()).isAfter(time))
        .reduce((earlier, later) -> later)
        .flatMap(entry -> find(entry.snapshotId()));
  }

  @Override
  public TableSchema schema() {
    return IcebergColumns.forReading(handle.metadata()).of(handle.metadata().schema());
  }

  @Override
  public TableSchema schemaAt(Version version) {
    TableMetadata table = handle.metadata();
    Integer id = table.snapshot(version.id()).schemaId();
    return IcebergColumns.forReading(table)
        .of(id == null ? table.schema() : requireNonNull(table.schemasById().get(id)));
  }

  @Override
  public Optional<List<DataFile>> files(Version version, ReadColumns columns) throws IOException {
    if (find(version.id()).isEmpty()) {
      return Optional.empty();
    }
    return handle.call(
        () -> {
          FileDescriber describer = new FileDescriber(handle, handle.metadata(), columns);
          List<DataFile> files = new ArrayList<>();
          try (CloseableIterable<FileScanTask> tasks = describer.scan(version.id()).planFiles()) {
            tasks.forEach(task -> files.add(describer.describe(task.file(), task.deletes())));
          }
          return Optional.of(files);
        });
  }

  /**
   * It walks the snapshots itself, since the library's incremental scan passes over overwrites in
   * silence.
   */
  @Override
  public Commits commits(Version after, Version upTo, ReadColumns columns) throws IOException {
    TableMetadata table = handle.metadata();
    Deque<Snapshot> snapshots = new ArrayDeque<>();
    long id = upTo.id();
    for (Snapshot next = table.snapshot(id);
        id != after.id() && next != null;
        next = table.snapshot(id)) {
      snapshots.push(next);
      id = requireNonNullElse(next.parentId(), Version.EMPTY.id());
    }
    boolean isWhole = id == after.id();
    FileDescriber describer = new FileDescriber(handle, table, columns);
    return handle.call(
        () ->
            new Commits(
                snapshots.stream()
                    .filter(snapshot -> isWhole || snapshot.timestampMillis() > after.rank())
                    .map(snapshot -> commitOf(snapshot, describer))
                    .toList(),
                isWhole));
  }

  @Override
  public void close() {
    handle.close();
  }

  /** Some writers call every commit an overwrite, so its files decide. */
  private Commit commitOf(Snapshot snapshot, FileDescriber describer) {
    String operation = requireNonNullElse(snapshot.operation(), DataOperations.OVERWRITE);
    if (operation.equals(DataOperations.REPLACE)) {
      return new Commit(versionOf(snapshot), null, List.of());
    }
    SnapshotChanges changes =
        SnapshotChanges.builderFor(handle.tableOver(handle.operations()))
            .snapshot(snapshot)
            .build();
    if (!operation.equals(DataOperations.APPEND)
        && (changes.removedDataFiles().iterator().hasNext()
            || changes.addedDeleteFiles().iterator().hasNext())) {
      return new Commit(versionOf(snapshot), operation, List.of());
    }
    List<DataFile> appended = new ArrayList<>();
    changes.addedDataFiles().forEach(file -> appended.add(describer.describe(file, List.of())));
    return new Commit(versionOf(snapshot), null, appended);
  }

  private static Version versionOf(Snapshot snapshot) {
    return new Version(snapshot.snapshotId(), snapshot.timestampMillis());
  }
}
