package dev.segue.expressions.kernel;

import dev.segue.spi.type.DataType;
import dev.segue.spi.vector.DoubleVector;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Values;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.VectorBuilder;
import dev.segue.spi.vector.Vectors;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts a vector together from pieces that each hold some of its rows. A later piece wins. */
public final class Interleaving {
  private final DataType type;
  private final int size;
  private final List<Vector> pieces = new ArrayList<>();
  private final List<int[]> places = new ArrayList<>();

  public Interleaving(DataType type, int size) {
    this.type = type;
    this.size = size;
  }

  /** Adds values, and the ascending rows where they belong. */
  public void put(Vector piece, int[] rows) {
    pieces.add(piece);
    places.add(rows);
  }

  /** The whole vector. A row that no piece holds has an arbitrary value. */
  public Vector build() {
    if (pieces.isEmpty()) {
      return Vectors.nulls(type, size);
    }
    Vector last = pieces.get(pieces.size() - 1);
    if (last.size() == size) {
      return last;
    }
    return Values.isLong(type) ? longs() : type.isFloating() ? doubles() : copies();
  }

  private Vector longs() {
    long[] values = new long[size];
    for (int piece = 0; piece < pieces.size(); piece++) {
      LongVector from = (LongVector) pieces.get(piece);
      int[] rows = places.get(piece);
      for (int i = 0; i < from.size(); i++) {
        values[rows[i]] = from.values()[i];
      }
    }
    return new LongVector(type, size, values, nulls());
  }

  private Vector doubles() {
    double[] values = new double[size];
    for (int piece = 0; piece < pieces.size(); piece++) {
      DoubleVector from = (DoubleVector) pieces.get(piece);
      int[] rows = places.get(piece);
      for (int i = 0; i < from.size(); i++) {
        values[rows[i]] = from.values()[i];
      }
    }
    return new DoubleVector(type, size, values, nulls());
  }

  private boolean @Nullable [] nulls() {
    boolean[] nulls = null;
    for (int piece = 0; piece < pieces.size(); piece++) {
      Vector from = pieces.get(piece);
      if (nulls == null && from.nulls() != null) {
        nulls = new boolean[size];
      }
      int[] rows = places.get(piece);
      for (int i = 0; nulls != null && i < from.size(); i++) {
        nulls[rows[i]] = from.isNull(i);
      }
    }
    return nulls;
  }

  private Vector copies() {
    int[] owners = new int[size];
    int[] positions = new int[size];
    for (int piece = 0; piece < pieces.size(); piece++) {
      int[] rows = places.get(piece);
      for (int i = 0; i < pieces.get(piece).size(); i++) {
        owners[rows[i]] = piece;
        positions[rows[i]] = i;
      }
    }
    VectorBuilder builder = VectorBuilder.of(type, size);
    for (int row = 0; row < size; row++) {
      builder.appendFrom(pieces.get(owners[row]), positions[row]);
    }
    return builder.build();
  }
}
