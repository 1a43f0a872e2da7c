package dev.segue.spi.vector;

import dev.segue.spi.type.DataType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Arrays. Row {@code i} owns the elements from {@code offsets[i]} up to {@code offsets[i + 1]}. */
public final class ArrayVector extends Vector {
  private final int[] offsets;
  private final Vector elements;

  public ArrayVector(
      DataType type, int size, int[] offsets, Vector elements, boolean @Nullable [] nulls) {
    super(type, size, nulls);
    this.offsets = offsets;
    this.elements = elements;
  }

  public int[] offsets() {
    return offsets;
  }

  public Vector elements() {
    return elements;
  }

  @Override
  public ArrayVector view(int size, boolean @Nullable [] nulls) {
    return new ArrayVector(type(), size, offsets(), elements(), nulls);
  }

  @Override
  public ArrayVector select(int[] rows, int count) {
    Ranges kept = Ranges.select(offsets, rows, count);
    return new ArrayVector(
        type(),
        count,
        kept.offsets(),
        elements.select(kept.elements(), kept.elements().length),
        selectNulls(rows, count));
  }

  @Override
  Object boxed(int row) {
    List<@Nullable Object> list = new ArrayList<>();
    for (int i = offsets[row]; i < offsets[row + 1]; i++) {
      list.add(elements.value(i));
    }
    return Collections.unmodifiableList(list);
  }
}
