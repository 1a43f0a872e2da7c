package dev.segue.connectors.delta.source;

import dev.segue.connectors.delta.log.DeltaColumns;
import dev.segue.connectors.delta.log.DeltaLog;
import dev.segue.connectors.table.DataFile;
import dev.segue.connectors.table.TableSchema;
import dev.segue.connectors.table.source.ReadColumns;
import dev.segue.connectors.table.source.Table;
import dev.segue.connectors.table.source.Version;
import dev.segue.formats.parquet.FieldMapping;
import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.error.SegueException;
import dev.segue.storage.FileInfo;
import io.delta.kernel.Snapshot;
import io.delta.kernel.SnapshotBuilder;
import io.delta.kernel.TableManager;
import io.delta.kernel.data.Row;
import io.delta.kernel.exceptions.InvalidTableException;
import io.delta.kernel.exceptions.KernelException;
import io.delta.kernel.internal.DeltaHistoryManager;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.utils.CloseableIterator;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A Delta table's versions, their files and the commits between them. */
final class DeltaTable implements Table {

  private final DeltaLog log;
  private final ConnectorContext context;

  /** The newest version that was loaded. Later ones differ from it only in their files. */
  private Snapshot loaded;

  private TableSchema schema;
  private long newest;
  private Optional<FileInfo> newestFile;

  /** The last other version that was asked for, since a source asks for one several times. */
  private Snapshot other;

  private DeltaTable(DeltaLog log, ConnectorContext context) throws IOException {
    this.log = log;
    this.context = context;
    reload();
  }

  static Table open(String path, ConnectorContext context) throws IOException {
    return new DeltaTable(new DeltaLog(path, context), context);
  }

  @Override
  public String name() {
    return log.name();
  }

  @Override
  public String id() {
    return loaded.getMetadata().getId();
  }

  /**
   * Most commits only add files. Those are found by their names, since listing a long log is slow.
   */
  @Override
  public void refresh() throws IOException {
    if (newestFile.isEmpty() || !newestFile.equals(log.commitFile(newest))) {
      reload();
    }
    for (Optional<FileInfo> next = log.commitFile(newest + 1);
        next.isPresent();
        next = log.commitFile(newest + 1)) {
      if (CommitFile.altersTable(log, next.get())) {
        reload();
      } else {
        newest++;
        newestFile = next;
      }
    }
  }

  @Override
  public Version newest() {
    return versionOf(newest);
  }

  @Override
  public Optional<Version> find(long id) throws IOException {
    return at(id).map(found -> versionOf(id));
  }

  @Override
  public Optional<Version> asOf(Instant time) throws IOException {
    Snapshot last = at(newest).orElseThrow(log::missing);
    if (time.isBefore(Instant.EPOCH)) {
      return Optional.empty();
    } else if (!time.isBefore(Instant.ofEpochMilli(log.call(last::getTimestamp)))) {
      return Optional.of(newest());
    }
    return load(TableManager.loadSnapshot(log.location()).atTimestamp(time.toEpochMilli(), last))
        .map(found -> versionOf(found.getVersion()));
  }

  @Override
  public TableSchema schema() {
    return schema;
  }

  @Override
  public TableSchema schemaAt(Version version) throws IOException {
    return schemaOf(at(version.id()).orElseThrow());
  }

  @Override
  public Optional<List<DataFile>> files(Version version, ReadColumns columns) throws IOException {
    Snapshot snapshot = at(version.id()).orElse(null);
    if (snapshot == null) {
      return Optional.empty();
    }
    AddedFiles files = addedFiles(columns);
    return log.call(
        engine -> {
          try (CloseableIterator<Row> rows =
              Utils.intoRows(snapshot.getScanBuilder().build().getScanFiles(engine, true))) {
            rows.forEachRemaining(
                row ->
                    files.add(new AddFile(row.getStruct(InternalScanFileUtils.ADD_FILE_ORDINAL))));
          }
          return Optional.of(files.take());
        });
  }

  @Override
  public Commits commits(Version after, Version upTo, ReadColumns columns) throws IOException {
    AddedFiles files = addedFiles(columns);
    long first = after.id() + 1;
    if (first <= upTo.id() && log.commitFile(first).isEmpty()) {
      first =
          Math.max(
              first,
              log.call(
                  engine ->
                      DeltaHistoryManager.getEarliestDeltaFile(
                          engine, loaded.getLogPath(), Optional.empty())));
    }
    List<Commit> commits = new ArrayList<>();
    for (long version = first; version <= upTo.id(); version++) {
      Optional<FileInfo> file = log.commitFile(version);
      if (file.isPresent()) {
        commits.add(CommitFile.read(log, file.get(), versionOf(version), files));
      }
    }
    return new Commits(commits, commits.size() == upTo.id() - after.id());
  }

  @Override
  public void close() {}

  private void reload() throws IOException {
    loaded = log.newest().orElseThrow(log::missing);
    other = loaded;
    schema = schemaOf(loaded);
    newest = loaded.getVersion();
    newestFile = log.commitFile(newest);
  }

  /** Without its mapping a table has no ids, so a query that follows ids would read only nulls. */
  private AddedFiles addedFiles(ReadColumns columns) {
    if (schema.columns().stream().allMatch(column -> column.id() == FieldMapping.NO_ID)
        && columns.all().stream()
            .anyMatch(
                column -> column.id() != FieldMapping.NO_ID && column.storedNames().isEmpty())) {
      throw new SegueException(
              "the table `"
                  + name()
                  + "` no longer has column mapping, so its columns cannot be followed.")
          .withNote("Read the table anew with a new checkpoint.");
    }
    return new AddedFiles(log.location(), columns, context);
  }

  private Optional<Snapshot> at(long version) throws IOException {
    if (version < 0 || version > newest) {
      return Optional.empty();
    } else if (version == loaded.getVersion()) {
      return Optional.of(loaded);
    }
    return version == other.getVersion()
        ? Optional.of(other)
        : load(TableManager.loadSnapshot(log.location()).atVersion(version));
  }

  private Optional<Snapshot> load(SnapshotBuilder version) throws IOException {
    return log.call(
        engine -> {
          try {
            other = version.build(engine);
            return Optional.of(other);
          } catch (KernelException e) {
            // These two are how Kernel says that the log no longer reaches back so far.
            if (e instanceof InvalidTableException || e.getClass() == KernelException.class) {
              return Optional.empty();
            }
            throw e;
          }
        });
  }

  private TableSchema schemaOf(Snapshot snapshot) throws IOException {
    return log.call(engine -> DeltaColumns.toRead(snapshot));
  }

  private static Version versionOf(long number) {
    return new Version(number, number);
  }
}
