package dev.segue.connectors.iceberg.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.connectors.iceberg.catalog.TableHandle;
import dev.segue.connectors.iceberg.read.FileDescriber;
import dev.segue.connectors.iceberg.read.IcebergColumns;
import dev.segue.connectors.iceberg.read.KeySet;
import dev.segue.connectors.iceberg.read.PositionDeletes;
import dev.segue.connectors.table.Bounds;
import dev.segue.connectors.table.DataFile;
import dev.segue.connectors.table.DataFileReader;
import dev.segue.connectors.table.TableColumn;
import dev.segue.connectors.table.sink.ChangedKeys;
import dev.segue.connectors.table.sink.WrittenFile;
import dev.segue.connectors.table.source.ReadColumns;
import dev.segue.formats.BatchWriter;
import dev.segue.formats.Compression;
import dev.segue.formats.parquet.ColumnSummary;
import dev.segue.formats.parquet.ParquetFileEncoder;
import dev.segue.spi.connector.Worker;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Vectors;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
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
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.DVFileWriter;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.util.ContentFileUtil;
import org.roaringbitmap.RoaringBitmap;

/**
 * Deletes the rows that have some keys, by their positions, since many readers refuse equality
 * deletes. It keeps no index, so it is right whatever others have done to the table.
 */
final class RowRemover {
  private static final int FIRST_VERSION_WITH_VECTORS = 3;

  private final TableHandle handle;
  private final Worker worker;
  private final List<TableColumn> key;
  private final KeySet keys;
  private final List<WrittenFile> keyFiles;

  /**
   * Reads the keys. Their files tell which columns they are, since an earlier run may have written
   * them.
   */
  RowRemover(TableHandle handle, Worker worker, List<WrittenFile> keyFiles) throws IOException {
    this.handle = handle;
    this.worker = worker;
    this.keyFiles = keyFiles;
    key =
        ChangedKeys.columnsOf(
            worker.storage(),
            keyFiles.get(0),
            IcebergColumns.forReading(handle.metadata()).of(handle.metadata().schema()).columns());
    keys =
        KeySet.read(
            worker,
            key,
            keyFiles.stream()
                .map(
                    file ->
                        new DataFile(
                            file.path(),
                            file.bytes(),
                            file.rows(),
                            0,
                            Map.of(),
                            Bounds.NONE,
                            List.of()))
                .toList());
  }

  /** The rows of one data file that are to go. */
  record Removal(FileScanTask task, RoaringBitmap positions) {}

  /** Searches the files whose statistics allow a key. */
  List<Removal> find(Attempt attempt) throws IOException {
    TableMetadata table = attempt.current();
    List<Removal> found = new ArrayList<>();
    if (table.currentSnapshot() == null) {
      return found;
    }
    FileDescriber describer = describerOf(table);
    TableScan scan = describer.scan(table.currentSnapshot().snapshotId());
    try (CloseableIterable<FileScanTask> tasks =
        scan.filter(textRanges(scan.schema())).planFiles()) {
      for (FileScanTask task : tasks) {
        RoaringBitmap positions =
            keys.positionsIn(
                worker,
                DataFileReader.Range.whole(describer.describe(task.file(), task.deletes())));
        if (!positions.isEmpty()) {
          found.add(new Removal(task, positions));
        }
      }
    }
    return found;
  }

  /**
   * Gives each data file one list of all its deleted positions in place of its earlier ones, or
   * drops the file if that is all of them.
   */
  void remove(List<Removal> removals, Attempt attempt, RowDelta delta) throws IOException {
    TableMetadata table = attempt.current();
    FileDescriber describer = describerOf(table);
    NewFiles places = new NewFiles(handle, table);
    delta.validateFromSnapshot(table.currentSnapshot().snapshotId());
    for (Removal removal : removals) {
      FileScanTask task = removal.task();
      DataFile described = describer.describe(task.file(), List.of());
      RoaringBitmap positions = removal.positions().clone();
      for (DeleteFile earlier : task.deletes()) {
        if (earlier.content() == FileContent.POSITION_DELETES) {
          positions.or(
              describer
                  .positionsOf(earlier, task.file())
                  .positions(worker, described, 0, described.rows()));
        }
      }
      task.deletes().stream().filter(ContentFileUtil::isFileScoped).forEach(delta::removeDeletes);
      if (positions.getLongCardinality() == task.file().recordCount()) {
        delta.removeRows(task.file());
        continue;
      }
      DeleteFile merged =
          table.formatVersion() >= FIRST_VERSION_WITH_VECTORS
              ? writeVector(attempt, task, positions)
              : writePositions(
                  places.locationOf(
                      new SpecPartitioner.Partition(task.spec(), task.partition()),
                      UUID.randomUUID() + "-deletes.parquet"),
                  task,
                  positions,
                  NewFiles.compressionOf(table));
      attempt.owns(merged.location());
      delta.addDeletes(merged);
    }
  }

  private FileDescriber describerOf(TableMetadata table) {
    return new FileDescriber(
        handle, table, new ReadColumns(key, IntStream.range(0, key.size()).boxed().toList()));
  }

  /** The key set prunes by numbers itself. Text is left to the library. */
  private Expression textRanges(Schema schema) {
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

  private DeleteFile writeVector(Attempt attempt, FileScanTask task, RoaringBitmap positions)
      throws IOException {
    DVFileWriter writer =
        new BaseDVFileWriter(
            OutputFileFactory.builderFor(handle.tableOver(attempt), 0, 0)
                .format(FileFormat.PUFFIN)
                .build(),
            path -> null);
    try (writer) {
      positions.stream()
          .forEach(
              position ->
                  writer.delete(
                      task.file().location(),
                      Integer.toUnsignedLong(position),
                      task.spec(),
                      task.partition()));
    }
    return writer.result().deleteFiles().get(0);
  }

  private DeleteFile writePositions(
      String location, FileScanTask task, RoaringBitmap positions, Compression compression)
      throws IOException {
    String path = handle.io().pathOf(location);
    String dataFile = task.file().location();
    long[] all = positions.stream().mapToLong(Integer::toUnsignedLong).toArray();
    List<TableColumn> columns = PositionDeletes.COLUMNS;
    try (BatchWriter out =
        new ParquetFileEncoder(compression)
            .open(
                worker.storage().create(path),
                TableColumn.schemaOf(columns),
                columns.stream().map(TableColumn::mapping).toList())) {
      out.write(
          new Batch(
              List.of(
                  Vectors.constant(Primitive.STRING, dataFile, all.length),
                  new LongVector(Primitive.BIGINT, all.length, all, null)),
              all.length));
    }
    // Readers that predate the reference to the data file go by these bounds.
    Map<Integer, ByteBuffer> bounds =
        Map.of(columns.get(0).id(), ByteBuffer.wrap(dataFile.getBytes(UTF_8)));
    return FileMetadata.deleteFileBuilder(task.spec())
        .ofPositionDeletes()
        .withPath(location)
        .withFormat(FileFormat.PARQUET)
        .withPartition(task.partition())
        .withFileSizeInBytes(handle.io().newInputFile(location).getLength())
        .withReferencedDataFile(dataFile)
        .withMetrics(new Metrics((long) all.length, null, null, null, null, bounds, bounds))
        .build();
  }
}
