package dev.segue.formats.parquet;

import dev.segue.formats.parquet.read.ParkedScans;
import dev.segue.formats.parquet.read.RowGroupScan;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.source.Projection;
import dev.segue.spi.source.ReadProblems;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BatchConsumer;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.NullVector;
import dev.segue.spi.vector.Vector;
import dev.segue.storage.InputFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * A Parquet file's footer, and the way to its rows. It is immutable, holds no open file, and may be
 * shared between threads. Whatever is wrong with the content is a {@link SegueException} that names
 * the file; an {@link IOException} is the store's.
 */
public final class ParquetFile {
  private final String name;
  private final SchemaNode.Struct root;
  private final List<RowGroup> groups;
  private final long footerStart;
  private final RowMask mask;
  private final @Nullable ParkedScans parked;
  private final long[] rowsBefore;
  private final StructType schema;
  private final Map<String, String> unsupportedColumns = new LinkedHashMap<>();

  private ParquetFile(
      String name,
      SchemaNode.Struct root,
      List<RowGroup> groups,
      long footerStart,
      RowMask mask,
      @Nullable ParkedScans parked) {
    this.name = name;
    this.root = root;
    this.groups = groups;
    this.footerStart = footerStart;
    this.mask = mask;
    this.parked = parked;
    rowsBefore = new long[groups.size() + 1];
    for (int i = 0; i < groups.size(); i++) {
      rowsBefore[i + 1] = rowsBefore[i] + rows(i);
      FileChecks.require(
          rowsBefore[i + 1] >= rowsBefore[i], "a row group states an impossible number of rows");
    }
    List<Field> supported = new ArrayList<>();
    for (int i = 0; i < root.fields().size(); i++) {
      String problem = root.fields().get(i).problem();
      if (problem == null) {
        supported.add(root.type().fields().get(i));
      } else {
        unsupportedColumns.put(root.type().name(i), problem);
      }
    }
    schema = new StructType(supported);
  }

  /**
   * Parses a file's footer.
   *
   * @param name how positions and messages name the file
   */
  public static ParquetFile read(InputFile file, String name) throws IOException {
    try {
      Footer footer = Footer.read(file);
      SchemaParser parser = new SchemaParser(footer.metadata());
      SchemaNode.Struct root = SparkSchemaTypes.apply(footer.metadata(), parser.parse());
      List<RowGroup> groups = footer.metadata().getRow_groups();
      groups.forEach(group -> check(group, parser.columns()));
      return new ParquetFile(name, root, groups, footer.start(), RowMask.NONE, null);
    } catch (SegueException e) {
      throw e.within(name);
    }
  }

  /**
   * This file with its fields under the names that a table gives them. No name finds the others.
   */
  public ParquetFile mappedBy(List<FieldMapping> columns) {
    return new ParquetFile(name, MappedSchema.of(root, columns), groups, footerStart, mask, parked);
  }

  /**
   * This file without some rows. The others keep their positions, and statistics still cover all.
   */
  public ParquetFile without(RowMask dropped) {
    return new ParquetFile(name, root, groups, footerStart, dropped, parked);
  }

  /** This file, with reads that go on from where earlier ones stopped. */
  public ParquetFile resuming(ParkedScans scans) {
    return new ParquetFile(name, root, groups, footerStart, mask, scans);
  }

  /** The statistics of each column outside lists and maps, in a file that Segue wrote. */
  public List<ColumnSummary> summarize() {
    return ColumnSummaries.of(root, groups);
  }

  /** How many rows the file has. */
  public long rows() {
    return rowsBefore[groups.size()];
  }

  /** How many rows come before a group. */
  public long rowsBefore(int group) {
    return rowsBefore[group];
  }

  /** The columns that can be read. */
  public StructType schema() {
    return schema;
  }

  /** The schema, with {@code int} for each {@code bigint} that shows no value beyond 2^53. */
  public StructType narrowedSchema() {
    return new NarrowedTypes(groups).ofStruct(root);
  }

  /** The other columns, each with the reason. Reading one is an error only if it is used. */
  public Map<String, String> unsupportedColumns() {
    return Collections.unmodifiableMap(unsupportedColumns);
  }

  /** How many row groups the file has. */
  public int rowGroups() {
    return groups.size();
  }

  /** How many rows a group has. */
  public long rows(int group) {
    return groups.get(group).getNum_rows();
  }

  /** The size of a group's pages once decompressed, as the footer states it. */
  public long uncompressedBytes(int group) {
    return Math.max(0, groups.get(group).getTotal_byte_size());
  }

  /**
   * The least value of a top-level timestamp column in a group, in microseconds, from statistics.
   *
   * @return {@link Long#MAX_VALUE} if the column is absent or all null; empty if only reading it
   *     can tell
   */
  public OptionalLong leastTimestamp(int group, String column) {
    int index = root.type().find(column);
    if (index < 0 || rows(group) == 0) {
      return OptionalLong.of(Long.MAX_VALUE);
    }
    if (!(root.fields().get(index) instanceof SchemaNode.Leaf leaf)
        || !leaf.type().isTimestamp()
        || leaf.physical() != Type.INT64) {
      return OptionalLong.empty();
    }
    ChunkStatistics statistics = new ChunkStatistics(leaf, groups.get(group));
    LongVector bounds = statistics.bounds();
    if (bounds == null) {
      return statistics.isAllNull() ? OptionalLong.of(Long.MAX_VALUE) : OptionalLong.empty();
    }
    return OptionalLong.of(bounds.values()[0]);
  }

  /**
   * Two rows with the least and greatest value of each of a projection's columns in a group, or
   * nulls where statistics do not tell.
   *
   * @return empty if a column is stored as another type, since its values might not fit
   */
  public Optional<Batch> bounds(int group, Projection projection) {
    StructType wanted = projection.schema();
    List<Vector> columns = new ArrayList<>();
    for (int column = 0; column < wanted.size(); column++) {
      int index = projection.uses(column) ? root.type().find(wanted.name(column)) : -1;
      SchemaNode stored = index < 0 ? null : root.fields().get(index);
      if (stored != null && !stored.type().equals(wanted.type(column))) {
        return Optional.empty();
      }
      Vector bounds =
          stored instanceof SchemaNode.Leaf leaf
              ? new ChunkStatistics(leaf, groups.get(group)).bounds()
              : null;
      columns.add(bounds == null ? new NullVector(2) : bounds);
    }
    return Optional.of(new Batch(columns, 2));
  }

  /**
   * Reads a group's rows from {@code fromRow} up to {@code toRow}, counted from 0 within the group.
   * Columns match the projection's by name in any letter case, and one that the file lacks is null.
   *
   * @param file the same bytes that the footer was read from
   * @param problems hears of each row with a value that does not fit the projection's type
   */
  public void read(
      InputFile file,
      int group,
      long fromRow,
      long toRow,
      Projection projection,
      BatchConsumer consumer,
      ReadProblems problems)
      throws IOException {
    Objects.checkFromToIndex(fromRow, toRow, rows(group));
    if (fromRow == toRow) {
      return;
    }
    ParkedScans scans = Objects.requireNonNullElseGet(parked, ParkedScans::new);
    ParkedScans.Key key = new ParkedScans.Key(file.path(), root, groups.get(group), projection);
    RowGroupScan scan =
        scans
            .take(key, fromRow)
            .map(found -> found.resume(file))
            .orElseGet(() -> scan(file, group, projection));
    scan.run(rowsBefore[group], fromRow, toRow, mask, consumer, problems);
    scans.park(key, scan);
  }

  /** Starts a pass over a group. */
  public RowGroupScan scan(InputFile file, int group, Projection projection) {
    return new RowGroupScan(file, name, root, groups.get(group), footerStart, projection);
  }

  private static void check(RowGroup group, int columns) {
    FileChecks.require(
        group.getColumnsSize() == columns && (columns > 0 || group.getNum_rows() == 0),
        "a row group's columns differ from its schema's");
    for (ColumnChunk chunk : group.getColumns()) {
      FileChecks.require(
          !chunk.isSetMeta_data() || chunk.getMeta_data().getNum_values() >= group.getNum_rows(),
          "a row group has more rows than its columns have values");
    }
  }
}
