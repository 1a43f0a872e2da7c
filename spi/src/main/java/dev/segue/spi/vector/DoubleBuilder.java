package dev.segue.spi.vector;

import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Primitive;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Builds a {@link DoubleVector}. */
public final class DoubleBuilder extends VectorBuilder {
  private static final double[] NONE = {};
  private int capacity;
  private double[] values = NONE;

  public DoubleBuilder(DataType type, int capacity) {
    super(type);
    this.capacity = Math.max(1, capacity);
  }

  /** For a float column, the value must be one that a float holds. */
  public void append(double value) {
    if (size == values.length) {
      values = Arrays.copyOf(values, Math.max(capacity, size * 2));
    }
    values[size++] = value;
  }

  @Override
  void appendFiller() {
    append(0);
  }

  @Override
  void appendBoxed(Object value) {
    if (!(value instanceof Number number)) {
      throw Values.misfit(type, value);
    }
    append(type == Primitive.FLOAT ? number.floatValue() : number.doubleValue());
  }

  @Override
  void appendRow(Vector source, int row) {
    append(((DoubleVector) source).values()[row]);
  }

  @Override
  void appendRows(Vector source, int from, int to) {
    int end = size + to - from;
    if (end > values.length) {
      values = Arrays.copyOf(values, Math.max(end, Math.max(capacity, size * 2)));
    }
    System.arraycopy(((DoubleVector) source).values(), from, values, size, to - from);
    size = end;
  }

  @Override
  Vector take(boolean @Nullable [] nullRows) {
    capacity = nextCapacity(capacity);
    Vector vector = new DoubleVector(type, size, values, nullRows);
    values = NONE;
    return vector;
  }
}
