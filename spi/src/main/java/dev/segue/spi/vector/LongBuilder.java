package dev.segue.spi.vector;

import dev.segue.spi.type.DataType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Builds a {@link LongVector}. */
public final class LongBuilder extends VectorBuilder {
  private static final long[] NONE = {};
  private int capacity;
  private long[] values = NONE;

  public LongBuilder(DataType type, int capacity) {
    super(type);
    this.capacity = Math.max(1, capacity);
  }

  public void append(long value) {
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
    append(Values.unbox(type, value));
  }

  @Override
  void appendRow(Vector source, int row) {
    append(((LongVector) source).values()[row]);
  }

  @Override
  void appendRows(Vector source, int from, int to) {
    int end = size + to - from;
    if (end > values.length) {
      values = Arrays.copyOf(values, Math.max(end, Math.max(capacity, size * 2)));
    }
    System.arraycopy(((LongVector) source).values(), from, values, size, to - from);
    size = end;
  }

  @Override
  Vector take(boolean @Nullable [] nullRows) {
    capacity = nextCapacity(capacity);
    Vector vector = new LongVector(type, size, values, nullRows);
    values = NONE;
    return vector;
  }
}
