package dev.segue.formats.parquet.read;

import static java.util.Objects.requireNonNull;

import dev.segue.formats.parquet.FileChecks;
import dev.segue.spi.type.DataType;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.DoubleVector;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Values;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.VectorBuilder;
import dev.segue.spi.vector.Vectors;
import java.util.List;
import java.util.function.Function;

/** Makes a column's vector from the values that its pages gave, which have no nulls. */
final class VectorAssembler {
  private VectorAssembler() {}

  static Vector join(DataType type, List<Vector> pieces) {
    if (pieces.size() == 1) {
      return pieces.get(0);
    }
    int size = 0;
    for (Vector piece : pieces) {
      size += piece.size();
    }
    if (Values.isLong(type)) {
      return new LongVector(
          type,
          size,
          concatenate(pieces, new long[size], piece -> ((LongVector) piece).values()),
          null);
    }
    if (type.isFloating()) {
      return new DoubleVector(
          type,
          size,
          concatenate(pieces, new double[size], piece -> ((DoubleVector) piece).values()),
          null);
    }
    if (shareDictionary(pieces)) {
      int[] ids =
          concatenate(pieces, new int[size], piece -> requireNonNull(((BytesVector) piece).ids()));
      return new BytesVector(type, size, ((BytesVector) pieces.get(0)).slices(), ids, null);
    }
    return copy(type, pieces, size);
  }

  /** Moves the values apart, to the slots that are not null. */
  static Vector spread(Vector values, boolean[] nulls) {
    DataType type = values.type();
    int size = nulls.length;
    if (values.size() == 0) {
      return Vectors.nulls(type, size);
    }
    int[] sources = new int[size];
    int next = 0;
    for (int i = 0; i < size; i++) {
      sources[i] = nulls[i] ? 0 : next++;
    }
    return values.select(sources, size).view(size, nulls);
  }

  private static <A> A concatenate(List<Vector> pieces, A target, Function<Vector, A> array) {
    int position = 0;
    for (Vector piece : pieces) {
      System.arraycopy(array.apply(piece), 0, target, position, piece.size());
      position += piece.size();
    }
    return target;
  }

  private static boolean shareDictionary(List<Vector> pieces) {
    for (Vector piece : pieces) {
      if (!(piece instanceof BytesVector bytes)
          || bytes.ids() == null
          || bytes.slices() != ((BytesVector) pieces.get(0)).slices()) {
        return false;
      }
    }
    return !pieces.isEmpty();
  }

  private static Vector copy(DataType type, List<Vector> pieces, int size) {
    long total = 0;
    for (Vector piece : pieces) {
      for (int i = 0; piece instanceof BytesVector bytes && i < piece.size(); i++) {
        total += bytes.length(i);
      }
    }
    FileChecks.affordable(total, "a batch of values");
    VectorBuilder builder = VectorBuilder.of(type, size);
    for (Vector piece : pieces) {
      for (int i = 0; i < piece.size(); i++) {
        builder.appendFrom(piece, i);
      }
    }
    return builder.build();
  }
}
