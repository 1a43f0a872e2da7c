package dev.segue.expressions;

import dev.segue.spi.type.StructType;
import java.util.HashMap;
import java.util.Map;

/** Finds columns by name, with a hash table once so many are sought that it pays. */
final class ColumnIndex {
  private static final int PLAIN_SEARCHES = 16;

  private final StructType columns;
  private final Map<String, Integer> positions = new HashMap<>();
  private int searches;

  ColumnIndex(StructType columns) {
    this.columns = columns;
  }

  /** As {@link StructType#indexOf}. */
  int indexOf(String name) {
    if (++searches == PLAIN_SEARCHES) {
      for (int i = 0; i < columns.size(); i++) {
        positions.putIfAbsent(columns.name(i), i);
      }
    }
    Integer exact = positions.get(name);
    return exact == null ? columns.indexOf(name) : exact;
  }
}
