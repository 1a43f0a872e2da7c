package dev.segue.connectors.table;

import dev.segue.formats.conversion.Conversions;
import dev.segue.formats.parquet.FileChecks;
import dev.segue.formats.parquet.ParquetFile;
import dev.segue.formats.parquet.read.ParkedScans;
import dev.segue.spi.connector.Worker;
import dev.segue.spi.source.Projection;
import dev.segue.spi.source.ReadProblems;
import dev.segue.spi.source.StatisticsFilter;
import dev.segue.spi.type.DataType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BatchConsumer;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.NullVector;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.Vectors;
import dev.segue.storage.InputFile;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.roaringbitmap.PeekableIntIterator;
import org.roaringbitmap.RoaringBitmap;

/** Reads the live rows of data files as a projection's columns. */
public final class DataFileReader {
  private final List<TableColumn> columns;
  private final Projection projection;

  /**
   * The projection's first fields are the columns, perhaps in other types. Any after them get the
   * file's name.
   */
  public DataFileReader(List<TableColumn> columns, Projection projection) {
    this.columns = columns;
    this.projection = projection;
  }

  /**
   * Some rows of a file, counted from 0 with the deleted ones.
   *
   * @param name how positions and messages name the file
   */
  public record Range(DataFile file, String name, long fromRow, long toRow)
      implements Serializable {
    public static Range whole(DataFile file) {
      return new Range(file, file.path(), 0, file.rows());
    }

    public long rows() {
      return toRow - fromRow;
    }
  }

  /** Reads rows that must all be sound. */
  public void read(Worker worker, Range range, BatchConsumer out) throws IOException {
    read(worker, range, (bounds, rows) -> false, out);
  }

  /** The same, less those that a filter passes over. */
  public void read(Worker worker, Range range, StatisticsFilter filter, BatchConsumer out)
      throws IOException {
    read(worker, range, filter, ReadProblems.REFUSED, out);
  }

  /**
   * Reads rows, less those that a filter passes over by the table's statistics or the file's own.
   */
  public void read(
      Worker worker, Range range, StatisticsFilter filter, ReadProblems problems, BatchConsumer out)
      throws IOException {
    DataFile file = range.file();
    if (range.rows() == 0 || filter.passesOver(boundsOf(range), range.rows())) {
      return;
    }
    Map<Integer, Vector> constants = constantsOf(range);
    Set<Integer> used = new HashSet<>(projection.used());
    used.removeAll(constants.keySet());
    RoaringBitmap deleted = deletedIn(worker, range);
    try (InputFile input = worker.storage().open(file.path())) {
      ParquetFile footer =
          footerOf(input, range)
              .resuming(ParkedScans.of(worker))
              .without((first, count) -> among(deleted, first, count));
      Map<Integer, Defaults> defaults =
          Defaults.of(columns, projection.schema(), used, footer.schema());
      Projection stored = new Projection(projection.schema(), used, projection.positions());
      for (int group = 0; group < footer.rowGroups(); group++) {
        long from = Math.max(0, range.fromRow() - footer.rowsBefore(group));
        long to = Math.min(footer.rows(group), range.toRow() - footer.rowsBefore(group));
        if (from < to
            && footer
                .bounds(group, stored)
                .filter(
                    bounds -> filter.passesOver(complete(bounds, constants, Map.of()), to - from))
                .isEmpty()) {
          footer.read(
              input,
              group,
              from,
              to,
              stored,
              batch -> out.accept(complete(batch, constants, defaults)),
              problems);
        }
      }
    }
  }

  /** A file's footer, with the columns under their own names. */
  public ParquetFile footerOf(InputFile input, Range range) throws IOException {
    ParquetFile footer = ParquetFile.read(input, range.name());
    if (footer.rows() != range.file().rows()) {
      throw FileChecks.damaged(
              "it has " + footer.rows() + " rows, and its table counts " + range.file().rows())
          .within(range.name());
    }
    return footer.mappedBy(columns.stream().map(TableColumn::mapping).toList());
  }

  /** What the table's statistics say of a file, as a {@link StatisticsFilter} takes it. */
  public Batch boundsOf(Range range) {
    List<Vector> bounds = new ArrayList<>();
    for (int column = 0; column < projection.schema().size(); column++) {
      DataType type = projection.schema().type(column);
      Bounds.Range known =
          column < columns.size() && Conversions.keepsStoredForm(columns.get(column).type(), type)
              ? range.file().bounds().of(column).orElse(null)
              : null;
      bounds.add(
          known == null
              ? new NullVector(2)
              : new LongVector(type, 2, new long[] {known.least(), known.greatest()}, null));
    }
    return complete(new Batch(bounds, 2), constantsOf(range), Map.of());
  }

  /** One row for each used column that the file itself is not asked for. */
  private Map<Integer, Vector> constantsOf(Range range) {
    Map<Integer, Vector> constants = new HashMap<>();
    for (int column : projection.used()) {
      DataType type = projection.schema().type(column);
      if (column >= columns.size()) {
        constants.put(column, Vectors.constant(type, range.name(), 1));
      } else if (range.file().constants().containsKey(column)) {
        constants.put(
            column,
            Defaults.constant(columns.get(column), range.file().constants().get(column), type));
      }
    }
    return constants;
  }

  private static Batch complete(
      Batch stored, Map<Integer, Vector> constants, Map<Integer, Defaults> defaults) {
    if (constants.isEmpty() && defaults.isEmpty()) {
      return stored;
    }
    List<Vector> vectors = new ArrayList<>(stored.columns());
    int[] zeros = new int[stored.size()];
    constants.forEach((column, value) -> vectors.set(column, value.select(zeros, zeros.length)));
    defaults.forEach((column, missing) -> vectors.set(column, missing.fill(vectors.get(column))));
    return stored.withColumns(vectors);
  }

  private static RoaringBitmap deletedIn(Worker worker, Range range) throws IOException {
    RoaringBitmap deleted = new RoaringBitmap();
    for (Deletes deletes : range.file().deletes()) {
      deleted.or(deletes.positions(worker, range.file(), range.fromRow(), range.toRow()));
    }
    return deleted;
  }

  private static BitSet among(RoaringBitmap deleted, long first, int count) {
    BitSet dropped = new BitSet(0);
    PeekableIntIterator positions = deleted.getIntIterator();
    positions.advanceIfNeeded((int) first);
    while (positions.hasNext() && Integer.toUnsignedLong(positions.peekNext()) < first + count) {
      dropped.set(positions.next() - (int) first);
    }
    return dropped;
  }
}
