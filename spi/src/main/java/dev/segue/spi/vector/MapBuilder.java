package dev.segue.spi.vector;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.MapType;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Builds a {@link MapVector}: append a row's {@link #keys} and {@link #values}, then call {@link
 * #endRow}.
 */
public final class MapBuilder extends VectorBuilder {
  private final VectorBuilder keys;
  private final VectorBuilder values;
  private int[] offsets = new int[16];

  public MapBuilder(MapType type, int capacity) {
    super(type);
    keys = VectorBuilder.of(type.key(), capacity);
    values = VectorBuilder.of(type.value(), capacity);
  }

  public VectorBuilder keys() {
    return keys;
  }

  public VectorBuilder values() {
    return values;
  }

  public void endRow() {
    if (size + 1 == offsets.length) {
      offsets = Arrays.copyOf(offsets, offsets.length * 2);
    }
    offsets[++size] = keys.size();
  }

  @Override
  void appendFiller() {
    endRow();
  }

  @Override
  void appendBoxed(Object value) {
    if (!(value instanceof Map<?, ?> map)) {
      throw Values.misfit(type, value);
    }
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      if (entry.getKey() == null) {
        throw new SegueException("a map's key cannot be null");
      }
      keys.appendValue(entry.getKey());
      values.appendValue(entry.getValue());
    }
    endRow();
  }

  @Override
  void appendRow(Vector source, int row) {
    MapVector map = (MapVector) source;
    for (int i = map.offsets()[row]; i < map.offsets()[row + 1]; i++) {
      keys.appendFrom(map.keys(), i);
      values.appendFrom(map.values(), i);
    }
    endRow();
  }

  @Override
  void discardFrom(int row) {
    keys.truncate(offsets[row]);
    values.truncate(offsets[row]);
  }

  @Override
  Vector take(boolean @Nullable [] nullRows) {
    Vector vector = new MapVector(type, size, offsets, keys.build(), values.build(), nullRows);
    offsets = new int[16];
    return vector;
  }
}
