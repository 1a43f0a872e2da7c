package dev.segue.spi.vector;

import dev.segue.spi.type.DataType;
import org.jspecify.annotations.Nullable;

/** Booleans as 0 and 1, whole numbers, days, microseconds, and compact decimals unscaled. */
public final class LongVector extends Vector {
  private final long[] values;

  public LongVector(DataType type, int size, long[] values, boolean @Nullable [] nulls) {
    super(type, size, nulls);
    this.values = values;
  }

  public long[] values() {
    return values;
  }

  @Override
  public LongVector view(int size, boolean @Nullable [] nulls) {
    return new LongVector(type(), size, values(), nulls);
  }

  @Override
  public LongVector select(int[] rows, int count) {
    long[] selected = new long[count];
    for (int i = 0; i < count; i++) {
      selected[i] = values[rows[i]];
    }
    return new LongVector(type(), count, selected, selectNulls(rows, count));
  }

  @Override
  Object boxed(int row) {
    return Values.box(type(), values[row]);
  }
}
