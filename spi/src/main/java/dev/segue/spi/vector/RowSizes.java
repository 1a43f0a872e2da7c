package dev.segue.spi.vector;

import java.io.IOException;
import java.util.List;

/** Roughly the bytes that single rows take, for work that repeats them. */
public final class RowSizes {
  /** What a batch of repeated rows may take. */
  public static final long BATCH_BYTES = 4 << 20;

  private RowSizes() {}

  /** Passes a batch on in parts of about {@link #BATCH_BYTES} at most. */
  public static void cut(Batch rows, BatchConsumer out) throws IOException {
    int start = 0;
    long bytes = 0;
    for (int row = 0; row < rows.size(); row++) {
      bytes += of(rows.columns(), row);
      if (bytes >= BATCH_BYTES || row == rows.size() - 1) {
        out.accept(rows.select(Vectors.range(start, row + 1), row + 1 - start));
        start = row + 1;
        bytes = 0;
      }
    }
  }

  /** The bytes of all of a batch's rows, with a shared value counted for each. */
  public static long of(Batch rows) {
    long bytes = 0;
    for (Vector column : rows.columns()) {
      bytes += of(column, 0, rows.size());
    }
    return bytes;
  }

  public static long of(List<Vector> columns, int row) {
    long bytes = 0;
    for (int i = 0; i < columns.size(); i++) {
      bytes += of(columns.get(i), row, row + 1);
    }
    return bytes;
  }

  /** The bytes of the rows from one up to another. */
  public static long of(Vector vector, int from, int to) {
    long bytes = vector instanceof NullVector ? 0 : (long) Long.BYTES * (to - from);
    if (vector instanceof BytesVector text) {
      for (int row = from; row < to; row++) {
        bytes += text.length(row);
      }
    } else if (vector instanceof ArrayVector array) {
      bytes += of(array.elements(), array.offsets()[from], array.offsets()[to]);
    } else if (vector instanceof MapVector map) {
      bytes +=
          of(map.keys(), map.offsets()[from], map.offsets()[to])
              + of(map.values(), map.offsets()[from], map.offsets()[to]);
    } else if (vector instanceof StructVector struct) {
      for (Vector field : struct.fields()) {
        bytes += of(field, from, to);
      }
    }
    return bytes;
  }
}
