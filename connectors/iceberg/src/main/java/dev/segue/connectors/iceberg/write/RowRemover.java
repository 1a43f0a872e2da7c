package dev.segue.connectors.iceberg.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.connectors.iceberg.catalog.TableHandle;
import dev.segue.connectors.iceberg.read.FileDescriber;
import dev.segue.connectors.iceberg.read.IcebergColumns;
import dev.segue.connectors.iceberg.read.PositionDeletes;
import dev.segue.connectors.table.Bounds;
import dev.segue.connectors.table.DataFile;
import dev.segue.connectors.table.Deletes;
import dev.segue.connectors.table.TableColumn;
import dev.segue.connectors.table.sink.ChangedKeys;
import dev.segue.connectors.table.sink.WrittenFile;
import dev.segue.connectors.table.source.ReadColumns;
import dev.segue.formats.parquet.ColumnSummary;
import dev.segue.spi.sink.SinkContext;
import dev.segue.spi.sink.SinkTasks;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.util.ContentFileUtil;
import org.jspecify.annotations.Nullable;

/**
 * Deletes the rows that have some keys, by their positions, since many readers refuse equality
 * deletes. It keeps no index, so it is right whatever others have done to the table.
 */
final class RowRemover {
  private static final int FIRST_VERSION_WITH_VECTORS = 3;

  private final TableHandle handle;
  private final Attempt attempt;
  private final SinkContext context;
  private final TableMetadata table;
  private final NewFiles places;

  RowRemover(TableHandle handle, Attempt attempt, SinkContext context) {
    this.handle = handle;
    this.attempt = attempt;
    this.context = context;
    table = attempt.current();
    places = new NewFiles(handle, table);
  }

  /**
   * A data file that loses rows.
   *
   * @param positions all its deleted positions; null if those are all its rows
   */
  record Removal(FileScanTask task, @Nullable DeleteFile positions) {
    /** Replaces the file's earlier lists of positions, or drops it. */
    void addTo(RowDelta delta) {
      task.deletes().stream().filter(ContentFileUtil::isFileScoped).forEach(delta::removeDeletes);
      if (positions == null) {
        delta.removeRows(task.file());
      } else {
        delta.addDeletes(positions);
      }
    }
  }

  /**
   * Has tasks search the files whose statistics allow a key, and write their new lists of deleted
   * positions.
   */
  List<Removal> remove(List<WrittenFile> keyFiles) throws IOException {
    if (table.currentSnapshot() == null) {
      return List.of();
    }
    // The files tell which columns the key has, since an earlier run may have written them.
    List<TableColumn> key =
        ChangedKeys.columnsOf(
            context.storage(),
            keyFiles.get(0),
            IcebergColumns.forReading(table).of(table.schema()).columns());
    FileDescriber describer =
        new FileDescriber(
            handle, table, new ReadColumns(key, IntStream.range(0, key.size()).boxed().toList()));
    TableScan scan = describer.scan(table.currentSnapshot().snapshotId());
    List<FileScanTask> files = new ArrayList<>();
    try (CloseableIterable<FileScanTask> planned =
        scan.filter(textRanges(keyFiles, scan.schema())).planFiles()) {
      planned.forEach(files::add);
    }
    List<DataFile> keys = keyFiles.stream().map(RowRemover::asDataFile).toList();
    SinkTasks runner = context.tasks();
    List<RemovalTask> tasks =
        share(files, describer, runner.parallelism()).stream()
            .map(
                share ->
                    new RemovalTask(
                        key, keys, share, writesVectors(), NewFiles.compressionOf(table)))
            .toList();
    List<Removal> removals = new ArrayList<>();
    for (RemovalTask.Result result : runner.run(tasks)) {
      for (RemovalTask.Removal found : result.removals()) {
        FileScanTask file = files.get(found.candidate());
        RemovalTask.PositionList list = found.list();
        removals.add(new Removal(file, list == null ? null : describe(list, file)));
      }
    }
    return removals;
  }

  /** Deals the files out in turn, since the changed keys are often in neighbouring ones. */
  private List<List<RemovalTask.Candidate>> share(
      List<FileScanTask> files, FileDescriber describer, int tasks) {
    List<List<RemovalTask.Candidate>> shares = new ArrayList<>();
    for (int number = 0; number < files.size(); number++) {
      FileScanTask task = files.get(number);
      if (number < tasks) {
        shares.add(new ArrayList<>());
      }
      List<Deletes> earlier =
          task.deletes().stream()
              .filter(deletes -> deletes.content() == FileContent.POSITION_DELETES)
              .map(deletes -> describer.positionsOf(deletes, task.file()))
              .toList();
      shares
          .get(number % tasks)
          .add(
              new RemovalTask.Candidate(
                  number,
                  describer.describe(task.file(), task.deletes()),
                  task.file().location(),
                  earlier,
                  handle.io().pathOf(listPrefixOf(task))));
    }
    return shares;
  }

  private DeleteFile describe(RemovalTask.PositionList list, FileScanTask task) {
    String location = listPrefixOf(task) + list.suffix();
    attempt.owns(location);
    String dataFile = task.file().location();
    FileMetadata.Builder file =
        FileMetadata.deleteFileBuilder(task.spec())
            .ofPositionDeletes()
            .withPath(location)
            .withPartition(task.partition())
            .withFileSizeInBytes(list.bytes())
            .withReferencedDataFile(dataFile);
    if (writesVectors()) {
      return file.withFormat(FileFormat.PUFFIN)
          .withRecordCount(list.positions())
          .withContentOffset(list.vectorOffset())
          .withContentSizeInBytes(list.vectorBytes())
          .build();
    }
    // Readers that predate the reference to the data file go by these bounds.
    Map<Integer, ByteBuffer> bounds =
        Map.of(PositionDeletes.COLUMNS.get(0).id(), ByteBuffer.wrap(dataFile.getBytes(UTF_8)));
    return file.withFormat(FileFormat.PARQUET)
        .withMetrics(new Metrics(list.positions(), null, null, null, null, bounds, bounds))
        .build();
  }

  /**
   * How the location of a data file's new list starts. Each attempt of a task ends it differently.
   */
  private String listPrefixOf(FileScanTask task) {
    return places.locationOf(
        new SpecPartitioner.Partition(task.spec(), task.partition()), "positions-");
  }

  private boolean writesVectors() {
    return table.formatVersion() >= FIRST_VERSION_WITH_VECTORS;
  }

  private static DataFile asDataFile(WrittenFile file) {
    return new DataFile(
        file.path(), file.bytes(), file.rows(), 0, Map.of(), Bounds.NONE, List.of());
  }

  /** The key set prunes by numbers itself. Text is left to the library. */
  private static Expression textRanges(List<WrittenFile> keyFiles, Schema schema) {
    Expression any = Expressions.alwaysFalse();
    for (WrittenFile file : keyFiles) {
      Expression all = Expressions.alwaysTrue();
      for (ColumnSummary column : file.columns()) {
        String name = schema.findColumnName(column.id());
        if (name != null
            && column.nulls() == 0
            && column.least() instanceof String least
            && column.greatest() instanceof String greatest) {
          all =
              Expressions.and(
                  all,
                  Expressions.and(
                      Expressions.greaterThanOrEqual(name, least),
                      Expressions.lessThanOrEqual(name, greatest)));
        }
      }
      any = Expressions.or(any, all);
    }
    return any;
  }
}
