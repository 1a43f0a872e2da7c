package dev.segue.expressions.kernel;

import dev.segue.spi.type.DataType;
import dev.segue.spi.vector.ArrayVector;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.DoubleVector;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.MapVector;
import dev.segue.spi.vector.NullVector;
import dev.segue.spi.vector.StructVector;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.WideDecimalVector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Creates vectors that share another vector's values, without copying them. */
final class Views {
  private Views() {}

  /** A vector's first rows, with other nulls. They must include its own. */
  static Vector of(Vector vector, int size, boolean @Nullable [] nulls) {
    DataType type = vector.type();
    if (vector instanceof LongVector longs) {
      return new LongVector(type, size, longs.values(), nulls);
    } else if (vector instanceof DoubleVector doubles) {
      return new DoubleVector(type, size, doubles.values(), nulls);
    } else if (vector instanceof BytesVector bytes) {
      return new BytesVector(type, size, bytes.slices(), bytes.ids(), nulls);
    } else if (vector instanceof WideDecimalVector decimals) {
      return decimals.view(size, nulls);
    } else if (vector instanceof ArrayVector array) {
      return new ArrayVector(type, size, array.offsets(), array.elements(), nulls);
    } else if (vector instanceof MapVector map) {
      return new MapVector(type, size, map.offsets(), map.keys(), map.values(), nulls);
    } else if (vector instanceof StructVector struct) {
      List<Vector> fields = new ArrayList<>();
      for (Vector field : struct.fields()) {
        fields.add(of(field, size, eitherNull(field.nulls(), nulls, size)));
      }
      return new StructVector(type, size, fields, nulls);
    }
    return new NullVector(size);
  }

  /** A vector that is also null where the flags say. */
  static Vector masked(Vector vector, boolean @Nullable [] nulls) {
    return nulls == null
        ? vector
        : of(vector, vector.size(), eitherNull(vector.nulls(), nulls, vector.size()));
  }

  static boolean @Nullable [] eitherNull(boolean @Nullable [] a, boolean @Nullable [] b, int size) {
    if (a == null || b == null) {
      return a == null ? b : a;
    }
    boolean[] either = new boolean[size];
    for (int row = 0; row < size; row++) {
      either[row] = a[row] || b[row];
    }
    return either;
  }
}
