package dev.segue.spi.type;

import java.io.Serializable;
import java.util.AbstractList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.RandomAccess;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The fields of a wide struct, with tables of their names for when many are sought. */
final class IndexedFields extends AbstractList<Field> implements RandomAccess, Serializable {
  private static final long serialVersionUID = 1;
  private static final int WIDE = 128;
  private static final int PLAIN_SEARCHES = 16;

  private final Field[] fields;

  /** Threads may race for these, which at worst builds a table twice. */
  private transient int searches;

  private transient volatile @Nullable Map<String, Integer> exact;
  private transient volatile @Nullable Map<String, Integer> inAnyCase;
  private transient volatile @Nullable StructType extended;

  private IndexedFields(List<Field> fields) {
    this.fields = fields.toArray(Field[]::new);
  }

  /** A copy that cannot change, and is indexed if it is wide. */
  static List<Field> copyOf(List<Field> fields) {
    return fields.size() < WIDE ? List.copyOf(fields) : new IndexedFields(fields);
  }

  @Override
  public Field get(int index) {
    return fields[index];
  }

  @Override
  public int size() {
    return fields.length;
  }

  /** Notes a search, and says whether there have been so many that the tables pay. */
  boolean countSearch() {
    return searches >= PLAIN_SEARCHES || ++searches >= PLAIN_SEARCHES;
  }

  /** As {@link StructType#find}. */
  int find(String name) {
    Map<String, Integer> table = exact;
    if (table == null) {
      table = filled(new HashMap<>());
      exact = table;
    }
    Integer position = table.get(name);
    if (position != null) {
      return position;
    }
    table = inAnyCase;
    if (table == null) {
      table = filled(new TreeMap<>(String.CASE_INSENSITIVE_ORDER));
      inAnyCase = table;
    }
    return table.getOrDefault(name, -1);
  }

  /**
   * These fields followed by others. It keeps the latest, since each of a step's expressions adds
   * the same hidden columns.
   */
  StructType extension(List<Field> more, Function<List<Field>, StructType> extend) {
    StructType known = extended;
    if (known == null || !known.fields().subList(fields.length, known.size()).equals(more)) {
      known = extend.apply(more);
      extended = known;
    }
    return known;
  }

  private Map<String, Integer> filled(Map<String, Integer> positions) {
    for (int i = 0; i < fields.length; i++) {
      positions.putIfAbsent(fields[i].name(), i);
    }
    return positions;
  }
}
