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
import io.delta.kernel.CommitActions;
import io.delta.kernel.CommitRange;
import io.delta.kernel.CommitRangeBuilder.CommitBoundary;
import io.delta.kernel.Snapshot;
import io.delta.kernel.SnapshotBuilder;
import io.delta.kernel.TableManager;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.exceptions.CommitRangeNotFoundException;
import io.delta.kernel.exceptions.InvalidTableException;
import io.delta.kernel.exceptions.KernelException;
import io.delta.kernel.exceptions.StartVersionNotFoundException;
import io.delta.kernel.internal.DeltaLogActionUtils.DeltaAction;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.actions.RemoveFile;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.utils.CloseableIterator;
import java.io.Closeable;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A Delta table's versions, their files and the commits between them. */
final class DeltaTable implements Table {
  private static final Set<DeltaAction> ACTIONS =
      Set.of(DeltaAction.ADD, DeltaAction.REMOVE, DeltaAction.COMMITINFO);

  private final DeltaLog log;
  private final ConnectorContext context;
  private Snapshot newest;
  private TableSchema schema;

  /** The last older version that was asked for, since a source asks for one several times. */
  private Snapshot older;

  private DeltaTable(DeltaLog log, ConnectorContext context) throws IOException {
    this.log = log;
    this.context = context;
    newest = log.newest().orElseThrow(log::missing);
    schema = schemaOf(newest);
    older = newest;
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
    return newest.getMetadata().getId();
  }

  @Override
  public void refresh() throws IOException {
    Snapshot found = log.newest().orElseThrow(log::missing);
    if (!found.equals(newest)) {
      schema = schemaOf(found);
      newest = found;
      older = found;
    }
  }

  @Override
  public Version newest() {
    return versionOf(newest.getVersion());
  }

  @Override
  public Optional<Version> find(long id) throws IOException {
    return at(id).map(found -> versionOf(id));
  }

  @Override
  public Optional<Version> asOf(Instant time) throws IOException {
    if (time.isBefore(Instant.EPOCH)) {
      return Optional.empty();
    } else if (!time.isBefore(Instant.ofEpochMilli(log.call(newest::getTimestamp)))) {
      return Optional.of(newest());
    }
    return load(TableManager.loadSnapshot(log.location()).atTimestamp(time.toEpochMilli(), newest))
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
    return log.call(
        engine -> {
          CommitRange range = range(engine, after.id() + 1, upTo.id()).orElse(null);
          if (range == null) {
            return new Commits(List.of(), false);
          }
          List<Commit> commits = new ArrayList<>();
          try (CloseableIterator<CommitActions> each = range.getCommitActions(engine, ACTIONS)) {
            while (each.hasNext()) {
              commits.add(read(each.next(), files));
            }
          }
          return new Commits(commits, range.getStartVersion() == after.id() + 1);
        });
  }

  @Override
  public void close() {}

  /** Those of some commits that have not expired. */
  private Optional<CommitRange> range(Engine engine, long first, long last) {
    if (first > last) {
      return Optional.empty();
    }
    try {
      return Optional.of(
          TableManager.loadCommitRange(log.location(), CommitBoundary.atVersion(first))
              .withEndBoundary(CommitBoundary.atVersion(last))
              .build(engine));
    } catch (StartVersionNotFoundException e) {
      return e.getEarliestAvailableVersion().flatMap(earliest -> range(engine, earliest, last));
    } catch (CommitRangeNotFoundException e) {
      return Optional.empty();
    }
  }

  /**
   * A compaction says that it changes no data. A new deletion vector removes its file and adds it
   * again.
   */
  private static Commit read(CommitActions commit, AddedFiles files) throws IOException {
    String operation = "an unnamed operation";
    boolean removesRows = false;
    try (Closeable closing = () -> Utils.closeCloseables(commit);
        CloseableIterator<Row> actions =
            Utils.flatten(commit.getActions().map(ColumnarBatch::getRows))) {
      while (actions.hasNext()) {
        Row action = actions.next();
        Optional<Row> added = structOf(action, DeltaAction.ADD.colName);
        added.map(AddFile::new).filter(AddFile::getDataChange).ifPresent(files::add);
        removesRows |=
            structOf(action, DeltaAction.REMOVE.colName)
                .map(RemoveFile::new)
                .filter(RemoveFile::getDataChange)
                .isPresent();
        operation =
            structOf(action, DeltaAction.COMMITINFO.colName)
                .flatMap(info -> textOf(info, "operation"))
                .orElse(operation);
      }
    }
    List<DataFile> appended = files.take();
    return new Commit(
        versionOf(commit.getVersion()),
        removesRows ? operation : null,
        removesRows ? List.of() : appended);
  }

  private static Optional<Row> structOf(Row row, String name) {
    return Optional.of(row.getSchema().indexOf(name))
        .filter(index -> !row.isNullAt(index))
        .map(row::getStruct);
  }

  private static Optional<String> textOf(Row row, String name) {
    return Optional.of(row.getSchema().indexOf(name))
        .filter(index -> !row.isNullAt(index))
        .map(row::getString);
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
    if (version < 0 || version > newest.getVersion()) {
      return Optional.empty();
    } else if (version == newest.getVersion()) {
      return Optional.of(newest);
    }
    return version == older.getVersion()
        ? Optional.of(older)
        : load(TableManager.loadSnapshot(log.location()).atVersion(version));
  }

  private Optional<Snapshot> load(SnapshotBuilder version) throws IOException {
    return log.call(
        engine -> {
          try {
            older = version.build(engine);
            return Optional.of(older);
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
