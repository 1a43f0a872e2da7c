package dev.segue.spi.vector;

import dev.segue.spi.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Creates whole vectors, and estimates their size. */
public final class Vectors {
  private static final int WIDE_DECIMAL_BYTES = 96;

  private Vectors() {}

  /** A vector of the given objects. */
  public static Vector of(DataType type, List<? extends @Nullable Object> values) {
    VectorBuilder builder = VectorBuilder.of(type, values.size());
    values.forEach(builder::appendValue);
    return builder.build();
  }

  /** One value, repeated. */
  public static Vector constant(DataType type, @Nullable Object value, int size) {
    VectorBuilder builder = VectorBuilder.of(type, 1);
    builder.appendValue(value);
    return builder.build().select(new int[size], size);
  }

  /** Nulls, in the class that their type calls for. */
  public static Vector nulls(DataType type, int size) {
    return constant(type, null, size);
  }

  /** Some values, with a null in each row where another vector has one. */
  public static Vector nullWhere(Vector nulls, Vector values) {
    if (nulls.nulls() == null) {
      return values;
    }
    VectorBuilder builder = VectorBuilder.of(values.type(), values.size());
    for (int row = 0; row < values.size(); row++) {
      if (nulls.isNull(row)) {
        builder.appendNull();
      } else {
        builder.appendFrom(values, row);
      }
    }
    return builder.build();
  }

  /** A vector that is also null where the flags say. */
  public static Vector masked(Vector vector, boolean @Nullable [] nulls) {
    return nulls == null
        ? vector
        : vector.view(vector.size(), eitherNull(vector.nulls(), nulls, vector.size()));
  }

  /** The rows that are null by either set of flags. */
  public static boolean @Nullable [] eitherNull(
      boolean @Nullable [] a, boolean @Nullable [] b, int size) {
    if (a == null || b == null) {
      return a == null ? b : a;
    }
    boolean[] either = new boolean[size];
    for (int row = 0; row < size; row++) {
      either[row] = a[row] || b[row];
    }
    return either;
  }

  /** The row numbers from one up to another, for {@link Vector#select}. */
  public static int[] range(int from, int to) {
    int[] rows = new int[to - from];
    for (int i = 0; i < rows.length; i++) {
      rows[i] = from + i;
    }
    return rows;
  }

  /**
   * Roughly the heap that a vector's rows take. Shared text is shared out evenly among its entries.
   */
  public static long estimateBytes(Vector vector) {
    long rows = vector.size();
    if (vector instanceof BytesVector bytes) {
      long sampled = 0;
      int step = Math.max(1, bytes.size() / 16);
      for (int row = 0; row < rows; row += step) {
        sampled += bytes.length(row) + 8L;
      }
      return 4 * rows + Math.min(sampled * step, bytes.data().length + 8L * bytes.slices().count());
    } else if (vector instanceof ArrayVector array) {
      return 4 * rows + estimateBytes(array.elements());
    } else if (vector instanceof MapVector map) {
      return 4 * rows + estimateBytes(map.keys()) + estimateBytes(map.values());
    } else if (vector instanceof StructVector struct) {
      return struct.fields().stream().mapToLong(Vectors::estimateBytes).sum();
    } else if (vector instanceof WideDecimalVector) {
      return WIDE_DECIMAL_BYTES * rows;
    }
    return vector instanceof NullVector ? 0 : 8 * rows;
  }
}
