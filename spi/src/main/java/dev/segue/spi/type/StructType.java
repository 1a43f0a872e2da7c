package dev.segue.spi.type;

import dev.segue.spi.error.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Named fields in order: a struct's type, or a stream's columns. Names match in any letter case.
 */
public record StructType(List<Field> fields) implements DataType {
  public static final StructType EMPTY = new StructType(List.of());

  public StructType {
    fields = IndexedFields.copyOf(fields);
  }

  public static StructType of(Field... fields) {
    return new StructType(List.of(fields));
  }

  public int size() {
    return fields.size();
  }

  public String name(int index) {
    return fields.get(index).name();
  }

  public DataType type(int index) {
    return fields.get(index).type();
  }

  public List<String> names() {
    return fields.stream().map(Field::name).toList();
  }

  /** The position of a field, or -1. An exact spelling wins over one in other letter case. */
  public int find(String name) {
    if (fields instanceof IndexedFields indexed && indexed.countSearch()) {
      return indexed.find(name);
    }
    // A string keeps its hash, which tells thousands of like names apart far faster than their
    // text.
    int hash = name.hashCode();
    for (int i = 0; i < fields.size(); i++) {
      if (name(i).hashCode() == hash && name(i).equals(name)) {
        return i;
      }
    }
    for (int i = 0; i < fields.size(); i++) {
      if (name(i).equalsIgnoreCase(name)) {
        return i;
      }
    }
    return -1;
  }

  /** The position of a column that must exist; the error suggests the nearest. */
  public int indexOf(String name) {
    int index = find(name);
    if (index < 0) {
      throw Names.unknown("column", name, names());
    }
    return index;
  }

  /** The fields at some positions. */
  public StructType select(List<Integer> positions) {
    return new StructType(positions.stream().map(fields::get).toList());
  }

  /** These fields followed by others. */
  public StructType plus(List<Field> more) {
    return fields instanceof IndexedFields indexed
        ? indexed.extension(more, this::copyPlus)
        : copyPlus(more);
  }

  private StructType copyPlus(List<Field> more) {
    List<Field> all = new ArrayList<>(fields);
    all.addAll(more);
    return new StructType(all);
  }

  /** The fields as a {@code schema} option spells them: {@code id string, ts timestamp}. */
  public String toDdl() {
    return fields.stream().map(Field::toString).collect(Collectors.joining(", "));
  }

  @Override
  public String toString() {
    return fields.stream()
        .map(field -> Field.quote(field.name()) + ":" + field.type())
        .collect(Collectors.joining(",", "struct<", ">"));
  }
}
