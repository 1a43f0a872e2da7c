package dev.segue.connectors.iceberg.read;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.segue.connectors.iceberg.catalog.TableHandle;
import dev.segue.connectors.table.Bounds;
import dev.segue.connectors.table.DataFile;
import dev.segue.connectors.table.Deletes;
import dev.segue.connectors.table.TableColumn;
import dev.segue.connectors.table.TableSchema;
import dev.segue.connectors.table.source.ReadColumns;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.Primitive;
import dev.segue.storage.StoragePaths;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.util.ContentFileUtil;
import org.jspecify.annotations.Nullable;

/** Describes the library's files of one table state for Segue's reader. */
public final class FileDescriber {
  /** Files of one commit keep the order of their manifest. */
  private static final int POSITION_BITS = 24;

  private final TableHandle handle;
  private final TableMetadata table;
  private final ReadColumns columns;

  /** The newest schema that has each field. A dropped one may still be read, or decide deletes. */
  private final Map<Integer, Schema> schemaOfField = new HashMap<>();

  private final Map<List<Object>, Deletes> equalityDeletes = new HashMap<>();

  public FileDescriber(TableHandle handle, TableMetadata table, ReadColumns columns) {
    this.handle = handle;
    this.table = table;
    this.columns = columns;
    Stream.concat(
            table.schemas().stream().sorted(Comparator.comparingInt(Schema::schemaId)),
            Stream.of(table.schema()))
        .forEach(schema -> schema.idToName().keySet().forEach(id -> schemaOfField.put(id, schema)));
  }

  /** A scan of a snapshot that keeps the statistics of the bounded columns, and of no others. */
  public TableScan scan(long snapshotId) {
    TableScan scan =
        handle
            .tableOver(new StaticTableOperations(table, handle.operations().io()))
            .newScan()
            .useSnapshot(snapshotId)
            .planWith(TableHandle.WORKERS);
    List<String> names =
        columns.bounded().stream()
            .map(column -> scan.schema().findColumnName(column.id()))
            .filter(Objects::nonNull)
            .toList();
    return names.isEmpty() ? scan : scan.includeColumnStats(names);
  }

  public DataFile describe(ContentFile<?> file, List<DeleteFile> deletes) {
    Map<Integer, @Nullable Object> constants = constantsOf(file, columns.all());
    long sequence =
        (requireNonNullElse(file.dataSequenceNumber(), 0L) << POSITION_BITS)
            + Math.min(requireNonNullElse(file.pos(), 0L), (1 << POSITION_BITS) - 1);
    return new DataFile(
        parquetPath(file),
        file.fileSizeInBytes(),
        file.recordCount(),
        sequence,
        constants,
        columns.boundsOf(constants, column -> rangeOf(file, column)),
        deletesOf(file, deletes));
  }

  /** The positions that a deletion vector or a file of positions deletes in a data file. */
  public Deletes positionsOf(DeleteFile deletes, ContentFile<?> file) {
    return ContentFileUtil.isDV(deletes)
        ? new DeletionVector(
            handle.io().pathOf(deletes.location()),
            deletes.contentOffset(),
            deletes.contentSizeInBytes())
        : new PositionDeletes(whole(deletes, List.of()), file.location());
  }

  private List<Deletes> deletesOf(ContentFile<?> file, List<DeleteFile> deletes) {
    List<Deletes> found = new ArrayList<>();
    Map<Set<Integer>, List<DeleteFile>> byColumns = new LinkedHashMap<>();
    for (DeleteFile each : deletes) {
      if (each.content() == FileContent.EQUALITY_DELETES) {
        byColumns
            .computeIfAbsent(Set.copyOf(each.equalityFieldIds()), unused -> new ArrayList<>())
            .add(each);
      } else {
        found.add(positionsOf(each, file));
      }
    }
    byColumns.forEach(
        (ids, files) ->
            found.add(
                equalityDeletes.computeIfAbsent(
                    List.of(
                        file.specId(),
                        file.partition(),
                        files.stream().map(DeleteFile::location).toList()),
                    unused -> equalityOf(file, ids, files))));
    return List.copyOf(found);
  }

  private Deletes equalityOf(ContentFile<?> file, Set<Integer> ids, List<DeleteFile> files) {
    List<TableColumn> key = new ArrayList<>();
    for (int id : new TreeSet<>(ids)) {
      Schema schema = schemaOfField.get(id);
      TableSchema found =
          schema == null
              ? null
              : IcebergColumns.forReading(table).of(TypeUtil.select(schema, Set.of(id)));
      if (found == null || found.columns().isEmpty()) {
        throw new SegueException(
            "the table `"
                + handle.name()
                + "` has equality deletes on the field with id "
                + id
                + ", whose type Segue cannot compare. Compact the table to apply them.");
      }
      key.add(found.columns().get(0));
    }
    return new EqualityDeletes(
        key, constantsOf(file, key), files.stream().map(deletes -> whole(deletes, key)).toList());
  }

  private DataFile whole(DeleteFile file, List<TableColumn> read) {
    return new DataFile(
        parquetPath(file),
        file.fileSizeInBytes(),
        file.recordCount(),
        0,
        constantsOf(file, read),
        Bounds.NONE,
        List.of());
  }

  private String parquetPath(ContentFile<?> file) {
    if (file.format() != FileFormat.PARQUET || file.keyMetadata() != null) {
      throw new SegueException(
          "the table `"
              + handle.name()
              + "` has "
              + (file.keyMetadata() != null ? "encrypted" : file.format().name())
              + " files, such as `"
              + StoragePaths.name(file.location())
              + "`. Segue reads only plain Parquet files.");
    }
    return handle.io().pathOf(file.location());
  }

  private Map<Integer, @Nullable Object> constantsOf(ContentFile<?> file, List<TableColumn> read) {
    Map<Integer, @Nullable Object> constants = new HashMap<>(0);
    List<PartitionField> fields = table.spec(file.specId()).fields();
    for (int position = 0; position < fields.size(); position++) {
      PartitionField field = fields.get(position);
      for (int index = 0; field.transform().isIdentity() && index < read.size(); index++) {
        TableColumn column = read.get(index);
        if (column.id() == field.sourceId()) {
          constants.put(
              index,
              IcebergTypes.valueOf(
                  file.partition().get(position, Object.class), typeOf(column), column.type()));
        }
      }
    }
    return constants.isEmpty() ? Map.of() : constants;
  }

  private Bounds.@Nullable Range rangeOf(ContentFile<?> file, TableColumn column) {
    ByteBuffer lower = file.lowerBounds() == null ? null : file.lowerBounds().get(column.id());
    ByteBuffer upper = file.upperBounds() == null ? null : file.upperBounds().get(column.id());
    if (lower == null || upper == null || !schemaOfField.containsKey(column.id())) {
      return null;
    }
    Type type = typeOf(column);
    // A column that was promoted from a date has bounds in days, and a dropped one has the job's
    // type.
    if ((column.type().isTimestamp() && lower.remaining() < Long.BYTES)
        || !IcebergTypes.scalarOf(type, column.type() == Primitive.TIMESTAMP_NTZ)
            .equals(Optional.of(column.type()))) {
      return null;
    }
    return new Bounds.Range(
        IcebergTypes.storedForm(Conversions.fromByteBuffer(type, lower), type, column.type()),
        IcebergTypes.storedForm(Conversions.fromByteBuffer(type, upper), type, column.type()));
  }

  private Type typeOf(TableColumn column) {
    return requireNonNull(schemaOfField.get(column.id())).findType(column.id());
  }
}
