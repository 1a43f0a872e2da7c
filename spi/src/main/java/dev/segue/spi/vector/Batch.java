package dev.segue.spi.vector;

import dev.segue.spi.type.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Some rows, as one vector a column. A micro-batch is many of these. The plan knows the columns'
 * names.
 *
 * @param origin where the rows were read, while that is known
 * @param kinds which rows of a change stream are deletes; null for plain rows, and if all are puts
 */
public record Batch(
    List<Vector> columns, int size, @Nullable Origin origin, @Nullable RowKinds kinds) {
  /** The rows that a producer aims for: enough to amortise a call, few enough to stay in cache. */
  public static final int ROWS = 4096;

  public Batch(List<Vector> columns, int size) {
    this(columns, size, null, null);
  }

  public Batch(List<Vector> columns, int size, @Nullable Origin origin) {
    this(columns, size, origin, null);
  }

  /** A batch of rows given as lists of objects. */
  public static Batch of(StructType schema, List<? extends List<? extends @Nullable Object>> rows) {
    StructBuilder builder = new StructBuilder(schema, rows.size());
    rows.forEach(builder::appendValue);
    return builder.buildBatch();
  }

  public Vector column(int index) {
    return columns.get(index);
  }

  /** The same rows with other columns. */
  public Batch withColumns(List<Vector> replaced) {
    return new Batch(replaced, size, origin, kinds);
  }

  public Batch withOrigin(@Nullable Origin replaced) {
    return new Batch(columns, size, replaced, kinds);
  }

  public Batch withKinds(@Nullable RowKinds replaced) {
    return new Batch(columns, size, origin, replaced);
  }

  /** Whether a row of a change stream deletes its key. */
  public boolean isDelete(int row) {
    return kinds != null && kinds.isDelete(row);
  }

  /** The given rows, in the given order. The array must not be written again. */
  public Batch select(int[] rows, int count) {
    List<Vector> selected = new ArrayList<>(columns.size());
    for (Vector column : columns) {
      selected.add(column.select(rows, count));
    }
    return new Batch(
        selected,
        count,
        origin == null ? null : origin.select(rows, count),
        kinds == null ? null : kinds.select(rows, count));
  }

  /** The rows that pass a test. */
  public Batch where(IntPredicate test) {
    int[] chosen = new int[size];
    int count = 0;
    for (int row = 0; row < size; row++) {
      if (test.test(row)) {
        chosen[count++] = row;
      }
    }
    return count == size ? this : select(chosen, count);
  }

  /** One row as objects. */
  public List<@Nullable Object> row(int row) {
    List<@Nullable Object> values = new ArrayList<>(columns.size());
    for (Vector column : columns) {
      values.add(column.value(row));
    }
    return values;
  }

  /** Roughly the heap that the rows take. */
  public long estimateBytes() {
    long bytes = 0;
    for (Vector column : columns) {
      bytes += Vectors.estimateBytes(column);
    }
    return bytes;
  }
}
