package dev.segue.spi.vector;

import dev.segue.spi.type.ArrayType;
import java.util.Arrays;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** Builds an {@link ArrayVector}: append a row's {@link #elements}, then call {@link #endRow}. */
public final class ArrayBuilder extends VectorBuilder {
  private final VectorBuilder elements;
  private int[] offsets = new int[16];

  public ArrayBuilder(ArrayType type, int capacity) {
    super(type);
    elements = VectorBuilder.of(type.element(), capacity);
  }

  public VectorBuilder elements() {
    return elements;
  }

  public void endRow() {
    if (size + 1 == offsets.length) {
      offsets = Arrays.copyOf(offsets, offsets.length * 2);
    }
    offsets[++size] = elements.size();
  }

  @Override
  void appendFiller() {
    endRow();
  }

  @Override
  void appendBoxed(Object value) {
    if (!(value instanceof Collection<?> list)) {
      throw Values.misfit(type, value);
    }
    list.forEach(elements::appendValue);
    endRow();
  }

  @Override
  void appendRow(Vector source, int row) {
    ArrayVector array = (ArrayVector) source;
    for (int i = array.offsets()[row]; i < array.offsets()[row + 1]; i++) {
      elements.appendFrom(array.elements(), i);
    }
    endRow();
  }

  @Override
  void discardFrom(int row) {
    elements.truncate(offsets[row]);
  }

  @Override
  Vector take(boolean @Nullable [] nullRows) {
    Vector vector = new ArrayVector(type, size, offsets, elements.build(), nullRows);
    offsets = new int[16];
    return vector;
  }
}
