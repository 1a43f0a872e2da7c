package dev.segue.spi.vector;

import dev.segue.spi.type.DataType;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Maps. Row {@code i} owns the entries from {@code offsets[i]} up to {@code offsets[i + 1]}. */
public final class MapVector extends Vector {
  private final int[] offsets;
  private final Vector keys;
  private final Vector values;

  public MapVector(
      DataType type,
      int size,
      int[] offsets,
      Vector keys,
      Vector values,
      boolean @Nullable [] nulls) {
    super(type, size, nulls);
    this.offsets = offsets;
    this.keys = keys;
    this.values = values;
  }

  public int[] offsets() {
    return offsets;
  }

  public Vector keys() {
    return keys;
  }

  public Vector values() {
    return values;
  }

  @Override
  public MapVector view(int size, boolean @Nullable [] nulls) {
    return new MapVector(type(), size, offsets(), keys(), values(), nulls);
  }

  @Override
  public MapVector select(int[] rows, int count) {
    Ranges kept = Ranges.select(offsets, rows, count);
    int[] entries = kept.elements();
    return new MapVector(
        type(),
        count,
        kept.offsets(),
        keys.select(entries, entries.length),
        values.select(entries, entries.length),
        selectNulls(rows, count));
  }

  @Override
  Object boxed(int row) {
    Map<Object, @Nullable Object> map = new LinkedHashMap<>();
    for (int i = offsets[row]; i < offsets[row + 1]; i++) {
      map.put(keys.boxed(i), values.value(i));
    }
    return Collections.unmodifiableMap(map);
  }
}
