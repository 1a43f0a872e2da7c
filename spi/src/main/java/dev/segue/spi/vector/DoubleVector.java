package dev.segue.spi.vector;

import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Primitive;
import org.jspecify.annotations.Nullable;

/** Doubles, or floats widened exactly. */
public final class DoubleVector extends Vector {
  private final double[] values;

  public DoubleVector(DataType type, int size, double[] values, boolean @Nullable [] nulls) {
    super(type, size, nulls);
    this.values = values;
  }

  public double[] values() {
    return values;
  }

  @Override
  public DoubleVector view(int size, boolean @Nullable [] nulls) {
    return new DoubleVector(type(), size, values(), nulls);
  }

  @Override
  public DoubleVector select(int[] rows, int count) {
    double[] selected = new double[count];
    for (int i = 0; i < count; i++) {
      selected[i] = values[rows[i]];
    }
    return new DoubleVector(type(), count, selected, selectNulls(rows, count));
  }

  @Override
  Object boxed(int row) {
    if (type() == Primitive.FLOAT) {
      return (float) values[row];
    }
    return values[row];
  }
}
