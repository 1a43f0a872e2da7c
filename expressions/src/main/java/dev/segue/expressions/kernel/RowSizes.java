package dev.segue.expressions.kernel;

import dev.segue.spi.vector.ArrayVector;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.MapVector;
import dev.segue.spi.vector.NullVector;
import dev.segue.spi.vector.StructVector;
import dev.segue.spi.vector.Vector;
import java.util.List;

/** Roughly the bytes that single rows take, for work that repeats them. */
public final class RowSizes {
  /** What a batch of repeated rows may take. */
  public static final long BATCH_BYTES = 4 << 20;

  private RowSizes() {}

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
