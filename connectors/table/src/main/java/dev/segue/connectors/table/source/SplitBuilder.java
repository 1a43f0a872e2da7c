package dev.segue.connectors.table.source;

import dev.segue.connectors.table.DataFile;
import dev.segue.connectors.table.DataFileReader;
import dev.segue.connectors.table.TableColumn;
import dev.segue.formats.parquet.ParquetFile;
import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.source.Projection;
import dev.segue.spi.source.Split;
import dev.segue.spi.vector.Batch;
import dev.segue.storage.InputFile;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Fills one batch with files: small ones share a split, and large ones are cut at their row groups.
 */
final class SplitBuilder {
  private static final long PACKED_ROWS = 64 * 1024;
  private static final int PACKED_FILES = 128;
  private static final long MOST_SPLIT_ROWS = 4 * PACKED_ROWS;

  /** About how much a file grows when it is decoded. */
  private static final int EXPANSION = 3;

  private final ConnectorContext context;
  private final Projection projection;
  private final TableOptions.OnGap onGap;
  private final Budget budget;
  private final List<Split> splits = new ArrayList<>();
  private List<DataFileReader.Range> ranges = new ArrayList<>();
  private List<TableColumn> columns = List.of();
  private long rowsInSplit;
  private long rows;
  private long bytes;

  /**
   * The most that a batch may read.
   *
   * @param bytes once decoded
   * @param strict whether {@code rows} is a promise to the user, and not just an aim
   * @param isFree tells by their bounds which files will be passed over unread
   */
  record Budget(long rows, long bytes, boolean strict, Predicate<Batch> isFree) {
    static final Budget UNLIMITED =
        new Budget(Long.MAX_VALUE, Long.MAX_VALUE, false, bounds -> false);
  }

  SplitBuilder(
      ConnectorContext context, Projection projection, TableOptions.OnGap onGap, Budget budget) {
    this.context = context;
    this.projection = projection;
    this.onGap = onGap;
    this.budget = budget;
  }

  /** Splits for all of some files. */
  static List<Split> ofAll(
      ConnectorContext context,
      Projection projection,
      TableOptions.OnGap onGap,
      List<TableColumn> columns,
      List<DataFile> files)
      throws IOException {
    SplitBuilder builder = new SplitBuilder(context, projection, onGap, Budget.UNLIMITED);
    for (DataFile file : files) {
      builder.take(file, columns, 0);
    }
    return builder.build();
  }

  /** Takes what fits of a file from a row on, and returns the first row that it left. */
  long take(DataFile file, List<TableColumn> fileColumns, long fromRow) throws IOException {
    if (!fileColumns.equals(columns)) {
      endSplit();
      columns = fileColumns;
    }
    DataFileReader reader = new DataFileReader(columns, projection);
    DataFileReader.Range rest =
        new DataFileReader.Range(file, context.display(file.path()), fromRow, file.rows());
    if (!budget.strict() && budget.isFree().test(reader.boundsOf(rest))) {
      add(rest, 0);
      return file.rows();
    }
    long rowBytes =
        Math.max(
            (long) Long.BYTES * Math.max(1, projection.used().size()),
            EXPANSION * file.bytes() / Math.max(1, file.rows()));
    long row = fromRow;
    for (long end : stretchEnds(reader, rest, Math.min(MOST_SPLIT_ROWS, room(rowBytes)))) {
      long count = Math.min(end - row, room(rowBytes));
      boolean mostlyFull = rows > budget.rows() / 2 || bytes > budget.bytes() / 2;
      if (count < end - row && mostlyFull && !budget.strict()) {
        // Resuming inside a group decodes its start twice, so the group waits for the next batch.
        return row;
      }
      long stop = row + count;
      for (long pieces = (count + MOST_SPLIT_ROWS - 1) / MOST_SPLIT_ROWS; pieces > 0; pieces--) {
        long size = (stop - row) / pieces;
        add(new DataFileReader.Range(file, rest.name(), row, row + size), size);
        row += size;
      }
      rows += count;
      bytes += count * rowBytes;
      if (row < end) {
        break;
      }
    }
    return row;
  }

  long rows() {
    return rows;
  }

  List<Split> build() {
    endSplit();
    return splits;
  }

  private long room(long rowBytes) {
    return bytes >= budget.bytes()
        ? 0
        : Math.min(budget.rows() - rows, Math.max(1, (budget.bytes() - bytes) / rowBytes));
  }

  /**
   * Where the unread row groups end. The footer of a file that is taken in one piece is not read.
   */
  private List<Long> stretchEnds(
      DataFileReader reader, DataFileReader.Range rest, long mostInOnePiece) throws IOException {
    if (rest.rows() <= mostInOnePiece || mostInOnePiece == 0) {
      return List.of(rest.toRow());
    }
    try (InputFile input = context.storage().open(rest.file().path())) {
      ParquetFile footer = reader.footerOf(input, rest);
      return IntStream.rangeClosed(1, footer.rowGroups())
          .mapToObj(footer::rowsBefore)
          .filter(end -> end > rest.fromRow())
          .toList();
    } catch (NoSuchFileException e) {
      // The split reports it.
      return List.of(rest.toRow());
    }
  }

  private void add(DataFileReader.Range range, long rowsToRead) {
    if (rowsInSplit >= PACKED_ROWS || ranges.size() >= PACKED_FILES) {
      endSplit();
    }
    DataFileReader.Range last = ranges.isEmpty() ? null : ranges.get(ranges.size() - 1);
    if (last != null && last.name().equals(range.name()) && last.toRow() == range.fromRow()) {
      ranges.set(
          ranges.size() - 1,
          new DataFileReader.Range(last.file(), last.name(), last.fromRow(), range.toRow()));
    } else {
      ranges.add(range);
    }
    rowsInSplit += rowsToRead;
  }

  private void endSplit() {
    if (!ranges.isEmpty()) {
      splits.add(new TableSplit(columns, projection, onGap, ranges, rowsInSplit));
      ranges = new ArrayList<>();
      rowsInSplit = 0;
    }
  }
}
