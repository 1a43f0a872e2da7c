package dev.segue.connectors.jdbc.source;

import dev.segue.connectors.jdbc.type.UnfitValueException;
import dev.segue.spi.source.ReadProblems;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BatchConsumer;
import dev.segue.spi.vector.NullVector;
import dev.segue.spi.vector.Origin;
import dev.segue.spi.vector.RowKinds;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.VectorBuilder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Gathers a split's rows into batches: append a value to each used {@link #column}, and then end
 * the row.
 */
public final class RowBuffer {
  private static final int MOST_BYTES = 4 << 20;

  private final TableReader table;
  private final ReadProblems problems;
  private final BatchConsumer out;
  private final VectorBuilder[] builders;
  private final RowKinds.Builder kinds = new RowKinds.Builder();
  private final long[] positions = new long[Batch.ROWS];
  private int size;
  private long rejected;
  private long waitingBytes;
  private long rows;
  private long bytes;

  /** What a split has given. */
  public record Totals(long rows, long bytes) {}

  public RowBuffer(TableReader table, ReadProblems problems, BatchConsumer out) {
    this.table = table;
    this.problems = problems;
    this.out = out;
    builders =
        table.columns().stream()
            .map(column -> VectorBuilder.of(column.type(), Batch.ROWS))
            .toArray(VectorBuilder[]::new);
  }

  public VectorBuilder column(int index) {
    return builders[index];
  }

  /** Ends a row of about some size. */
  public void endPut(int rowBytes) throws IOException {
    kinds.put();
    endRow(rowBytes);
  }

  public void endDelete() throws IOException {
    kinds.delete();
    endRow(0);
  }

  /** Gives up a row as a bad record, because of one column's value. */
  public void reject(int column, UnfitValueException cause, String record) {
    for (int used : table.used()) {
      builders[used].truncate(size);
    }
    rejected++;
    String name = table.columns().get(column).name();
    problems.malformed(
        table.label(),
        record,
        "`"
            + name
            + "`: "
            + cause.getMessage()
            + ". To read the column as text, start anew with `asText: ["
            + name
            + "]`.");
  }

  public Totals finish() throws IOException {
    if (size > 0) {
      flush();
    }
    return new Totals(rows, bytes);
  }

  private void endRow(int rowBytes) throws IOException {
    waitingBytes += rowBytes;
    positions[size] = rows + rejected + size + 1;
    if (++size == Batch.ROWS || waitingBytes >= MOST_BYTES) {
      flush();
    }
  }

  private void flush() throws IOException {
    List<Vector> columns = new ArrayList<>();
    for (int column = 0; column < builders.length; column++) {
      columns.add(
          table.projection().uses(column) ? builders[column].build() : new NullVector(size));
    }
    long[] numbers = table.projection().positions() ? Arrays.copyOf(positions, size) : null;
    Batch batch =
        new Batch(columns, size, new Origin(table.label(), "row", numbers), kinds.build());
    rows += size;
    bytes += batch.estimateBytes();
    size = 0;
    waitingBytes = 0;
    out.accept(batch);
  }
}
