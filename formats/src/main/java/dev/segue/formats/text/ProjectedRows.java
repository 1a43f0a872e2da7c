package dev.segue.formats.text;

import dev.segue.spi.source.Projection;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.NullVector;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds batches from the columns that a projection uses. */
public final class ProjectedRows {
  private static final int MOST_CELLS_RESERVED = 1 << 18;

  private final @Nullable VectorBuilder[] columns;
  private int size;

  public ProjectedRows(Projection projection) {
    columns = new VectorBuilder[projection.schema().size()];
    int capacity =
        Math.min(Batch.ROWS, MOST_CELLS_RESERVED / Math.max(1, projection.used().size()));
    for (int field : projection.used()) {
      columns[field] = VectorBuilder.of(projection.schema().type(field), capacity);
    }
  }

  /** A field's builder, or null if the field is not used. */
  public @Nullable VectorBuilder column(int field) {
    return columns[field];
  }

  /** The rows ended since the last {@link #flush}. */
  public int size() {
    return size;
  }

  /** Counts a row, once each column has its value. */
  public void endRow() {
    size++;
  }

  /** Takes back the values of a row that was not ended. */
  public void discardRow() {
    for (VectorBuilder column : columns) {
      if (column != null) {
        column.truncate(size);
      }
    }
  }

  /** Hands over the rows, and starts afresh. */
  public Batch flush() {
    List<Vector> vectors = new ArrayList<>(columns.length);
    for (VectorBuilder column : columns) {
      vectors.add(column == null ? new NullVector(size) : column.build());
    }
    Batch batch = new Batch(vectors, size);
    size = 0;
    return batch;
  }
}
