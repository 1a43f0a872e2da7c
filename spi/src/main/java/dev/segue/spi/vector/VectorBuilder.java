package dev.segue.spi.vector;

import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.StructType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Makes a vector a row at a time. After {@link #build} it is empty, and may be used again. */
public abstract sealed class VectorBuilder
    permits LongBuilder,
        DoubleBuilder,
        BytesBuilder,
        WideDecimalBuilder,
        ArrayBuilder,
        MapBuilder,
        StructBuilder,
        NullBuilder {
  final DataType type;
  int size;
  private boolean @Nullable [] nulls;

  VectorBuilder(DataType type) {
    this.type = type;
  }

  /** A builder of the class that a type calls for. It grows past the expected rows. */
  public static VectorBuilder of(DataType type, int expectedRows) {
    int capacity = Math.max(1, expectedRows);
    if (Values.isLong(type)) {
      return new LongBuilder(type, capacity);
    } else if (Values.isBytes(type)) {
      return new BytesBuilder(type, capacity);
    } else if (type.isFloating()) {
      return new DoubleBuilder(type, capacity);
    } else if (type instanceof DecimalType decimal) {
      return new WideDecimalBuilder(decimal);
    } else if (type instanceof ArrayType array) {
      return new ArrayBuilder(array, capacity);
    } else if (type instanceof MapType map) {
      return new MapBuilder(map, capacity);
    } else if (type instanceof StructType struct) {
      return new StructBuilder(struct, capacity);
    }
    return new NullBuilder();
  }

  public final DataType type() {
    return type;
  }

  public final int size() {
    return size;
  }

  public final void appendNull() {
    if (nulls == null) {
      nulls = new boolean[size + 16];
    } else if (size >= nulls.length) {
      nulls = Arrays.copyOf(nulls, size * 2);
    }
    nulls[size] = true;
    appendFiller();
  }

  /**
   * Appends an object such as {@link Vector#value} gives, or throws if it does not fit the type.
   */
  public final void appendValue(@Nullable Object value) {
    if (value == null) {
      appendNull();
    } else {
      appendBoxed(value);
    }
  }

  /** Appends a row of a vector of the same type. */
  public final void appendFrom(Vector source, int row) {
    if (source.isNull(row)) {
      appendNull();
    } else {
      appendRow(source, row);
    }
  }

  /** Appends the rows from one up to another of a vector of the same type. */
  public final void appendRange(Vector source, int from, int to) {
    if (source.nulls() == null) {
      appendRows(source, from, to);
      return;
    }
    for (int row = from; row < to; row++) {
      appendFrom(source, row);
    }
  }

  /** Takes back all but the first rows, and any half-built row, as after a bad record. */
  public final void truncate(int rows) {
    if (nulls != null && rows < nulls.length) {
      Arrays.fill(nulls, rows, Math.max(rows, Math.min(size, nulls.length)), false);
    }
    discardFrom(rows);
    size = rows;
  }

  public final Vector build() {
    Vector vector =
        take(nulls == null || nulls.length >= size ? nulls : Arrays.copyOf(nulls, size));
    nulls = null;
    size = 0;
    return vector;
  }

  /** A builder that is used again is likely to get as many rows as it has now. */
  final int nextCapacity(int capacity) {
    return Math.max(capacity, Math.min(size, Batch.ROWS));
  }

  /** Appends what stands under a null. */
  abstract void appendFiller();

  abstract void appendBoxed(Object value);

  abstract void appendRow(Vector source, int row);

  /** Appends some rows, of which none is null. */
  void appendRows(Vector source, int from, int to) {
    for (int row = from; row < to; row++) {
      appendRow(source, row);
    }
  }

  /** Frees what the rows from this one on hold beyond their own slots. */
  void discardFrom(int row) {}

  /** Hands the arrays over to a vector. */
  abstract Vector take(boolean @Nullable [] nullRows);
}
