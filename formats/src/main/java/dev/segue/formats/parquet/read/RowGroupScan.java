package dev.segue.formats.parquet.read;

import dev.segue.formats.conversion.Conversions;
import dev.segue.formats.parquet.RowMask;
import dev.segue.formats.parquet.SchemaNode;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.source.Projection;
import dev.segue.spi.source.ReadProblems;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BatchConsumer;
import dev.segue.spi.vector.NullVector;
import dev.segue.spi.vector.Origin;
import dev.segue.spi.vector.RowSizes;
import dev.segue.spi.vector.StructValue;
import dev.segue.spi.vector.Vector;
import dev.segue.storage.InputFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/** One pass over some rows of a row group, which turns its columns into a projection's batches. */
public final class RowGroupScan {
  /** Wide rows make for shorter batches. */
  private static final long BATCH_BYTES = 8 << 20;

  private final String name;
  private final Projection projection;
  private final @Nullable ColumnReader[] readers;
  private final int batchRows;
  private final ReopenedFile input;
  private long nextRow;
  private long sharedBytes;

  public RowGroupScan(
      InputFile file,
      String name,
      SchemaNode.Struct root,
      RowGroup group,
      long footerStart,
      Projection projection) {
    input = new ReopenedFile(file);
    this.name = name;
    this.projection = projection;
    StructType schema = projection.schema();
    readers = new ColumnReader[schema.size()];
    long bytes = 0;
    for (int i = 0; i < readers.length; i++) {
      int stored = projection.uses(i) ? root.type().find(schema.name(i)) : -1;
      if (stored >= 0) {
        try {
          ColumnReader reader =
              new ColumnReader(
                  input, group, footerStart, root.fields().get(stored), schema.type(i));
          bytes += reader.decodedBytes();
          readers[i] = reader;
        } catch (SegueException e) {
          throw inColumn(i, e);
        }
      }
    }
    long rowBytes = Math.max(1, bytes / Math.max(1, group.getNum_rows()));
    batchRows = (int) Math.max(1, Math.min(Batch.ROWS, BATCH_BYTES / rowBytes));
  }

  /** The row of the group that it stands before. */
  long nextRow() {
    return nextRow;
  }

  /** Goes on with the same file, opened anew. */
  public RowGroupScan resume(InputFile file) {
    input.use(file);
    return this;
  }

  /** Reads rows counted within the group, which has {@code rowsBefore} of the file's before it. */
  public void run(
      long rowsBefore,
      long fromRow,
      long toRow,
      RowMask mask,
      BatchConsumer consumer,
      ReadProblems problems)
      throws IOException {
    skip(fromRow - nextRow);
    for (long row = fromRow; row < toRow; row += batchRows) {
      int count = (int) Math.min(batchRows, toRow - row);
      Batch batch =
          convert(
              read(count),
              rowsBefore + row + 1,
              mask.droppedAmong(rowsBefore + row, count),
              problems);
      if (sharedBytes > BATCH_BYTES) {
        // A dictionary's long values take no room here, but do once a step copies them.
        RowSizes.cut(batch, consumer);
      } else if (batch.size() > 0) {
        consumer.accept(batch);
      }
    }
  }

  /**
   * Reads the next batch, of at most some rows, for a caller that takes one at a time. Its rows are
   * numbered from {@code firstRow}.
   */
  public Batch next(long firstRow, long mostRows, ReadProblems problems) throws IOException {
    return convert(read((int) Math.min(batchRows, mostRows)), firstRow, new BitSet(0), problems);
  }

  private void skip(long rows) throws IOException {
    nextRow += rows;
    for (int i = 0; i < readers.length; i++) {
      ColumnReader reader = readers[i];
      try {
        if (reader != null) {
          reader.skip(rows, batchRows);
        }
      } catch (UncheckedIOException e) {
        throw e.getCause();
      } catch (SegueException e) {
        throw inColumn(i, e);
      }
    }
  }

  private Batch read(int count) throws IOException {
    nextRow += count;
    sharedBytes = 0;
    List<Vector> columns = new ArrayList<>(readers.length);
    for (int i = 0; i < readers.length; i++) {
      ColumnReader reader = readers[i];
      try {
        columns.add(reader == null ? new NullVector(count) : reader.read(count));
        sharedBytes += reader == null ? 0 : reader.mostSharedBytes();
      } catch (UncheckedIOException e) {
        throw e.getCause();
      } catch (SegueException e) {
        throw inColumn(i, e);
      }
    }
    return new Batch(columns, count);
  }

  /** Gives the columns the projection's types, and reports and drops the rows that do not fit. */
  private Batch convert(Batch stored, long firstRow, BitSet dropped, ReadProblems problems) {
    StructType schema = projection.schema();
    SortedMap<Integer, String> misfits = new TreeMap<>();
    List<Vector> columns = new ArrayList<>(stored.columns());
    for (int i = 0; i < columns.size(); i++) {
      if (projection.uses(i) && !columns.get(i).type().equals(schema.type(i))) {
        String column = "column `" + schema.name(i) + "`: ";
        columns.set(
            i,
            VectorConversion.convert(
                columns.get(i),
                schema.type(i),
                (row, message) -> misfits.putIfAbsent(row, column + message)));
      }
    }
    Batch batch =
        new Batch(
            columns, stored.size(), new Origin(name, "row", positions(firstRow, stored.size())));
    if (misfits.isEmpty() && dropped.isEmpty()) {
      return batch;
    }
    misfits.keySet().removeIf(dropped::get);
    misfits.forEach(
        (row, message) ->
            problems.malformed(name + ", row " + (firstRow + row), describe(stored, row), message));
    misfits.keySet().forEach(dropped::set);
    dropped.flip(0, stored.size());
    int[] kept = dropped.stream().toArray();
    return batch.select(kept, kept.length);
  }

  private long @Nullable [] positions(long firstRow, int count) {
    if (!projection.positions()) {
      return null;
    }
    long[] positions = new long[count];
    for (int i = 0; i < count; i++) {
      positions[i] = firstRow + i;
    }
    return positions;
  }

  private String describe(Batch stored, int row) {
    return Conversions.describe(new StructValue(projection.schema(), stored.row(row)));
  }

  private SegueException inColumn(int column, SegueException failure) {
    return failure.within("column `" + projection.schema().name(column) + "`").within(name);
  }
}
