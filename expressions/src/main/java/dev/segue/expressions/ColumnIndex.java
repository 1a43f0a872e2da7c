package dev.segue.expressions;

import dev.segue.spi.type.StructType;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** Finds columns by name, with tables once so many are sought that it pays. */
public final class ColumnIndex {
  private static final int PLAIN_SEARCHES = 16;

  private final StructType columns;
  private final Map<String, Integer> exact = new HashMap<>();
  private final Map<String, Integer> inAnyCase = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private int searches;

  public ColumnIndex(StructType columns) {
    this.columns = columns;
  }

  /** As {@link StructType#find}. */
  public int find(String name) {
    if (++searches < PLAIN_SEARCHES) {
      return columns.find(name);
    }
    Integer position = filled(exact).get(name);
    return position == null ? filled(inAnyCase).getOrDefault(name, -1) : position;
  }

  /** As {@link StructType#indexOf}. */
  public int indexOf(String name) {
    int position = find(name);
    return position < 0 ? columns.indexOf(name) : position;
  }

  private Map<String, Integer> filled(Map<String, Integer> positions) {
    if (positions.isEmpty()) {
      for (int i = 0; i < columns.size(); i++) {
        positions.putIfAbsent(columns.name(i), i);
      }
    }
    return positions;
  }
}
