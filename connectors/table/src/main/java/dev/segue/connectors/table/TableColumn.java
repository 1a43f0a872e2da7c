package dev.segue.connectors.table;

import dev.segue.formats.parquet.FieldMapping;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column of a table, or a part of one.
 *
 * @param id stays the same through renames; {@link FieldMapping#NO_ID} if the table has no ids
 * @param storedNames its names in files without ids. New files get the first
 * @param children a struct's fields, a list's element, or a map's key and value
 * @param fallback its value where a file that is read, or a stream that is written, lacks it
 * @param matchesByName whether its stored names count also in files with ids, which may be another
 *     system's
 */
public record TableColumn(
    String name,
    int id,
    List<String> storedNames,
    DataType type,
    List<TableColumn> children,
    boolean required,
    @Nullable Object fallback,
    boolean matchesByName)
    implements Serializable {
  /** A column that files with ids know by its id. */
  public TableColumn(
      String name,
      int id,
      List<String> storedNames,
      DataType type,
      List<TableColumn> children,
      boolean required,
      @Nullable Object fallback) {
    this(name, id, storedNames, type, children, required, fallback, false);
  }

  /** A column that may be null, and that files know by its name alone. */
  public static TableColumn named(String name, DataType type) {
    return new TableColumn(
        name,
        FieldMapping.NO_ID,
        List.of(name),
        type,
        partsOf(type).stream().map(part -> named(part.name(), part.type())).toList(),
        false,
        null);
  }

  /** The names and types of some columns. */
  public static StructType schemaOf(List<TableColumn> columns) {
    return new StructType(
        columns.stream().map(column -> new Field(column.name(), column.type())).toList());
  }

  /** What the children of a column of this type stand for. */
  public static List<Field> partsOf(DataType type) {
    if (type instanceof ArrayType array) {
      return List.of(new Field("element", array.element()));
    } else if (type instanceof MapType map) {
      return List.of(new Field("key", map.key()), new Field("value", map.value()));
    }
    return type instanceof StructType struct ? struct.fields() : List.of();
  }

  public FieldMapping mapping() {
    return new FieldMapping(
        name,
        matchesByName ? FieldMapping.NO_ID : id,
        storedNames,
        type == Primitive.STRING,
        children.stream().map(TableColumn::mapping).toList());
  }

  /** The column as new files name it and its parts. */
  public Field stored() {
    List<Field> parts = children.stream().map(TableColumn::stored).toList();
    DataType storedType = type;
    if (type instanceof StructType) {
      storedType = new StructType(parts);
    } else if (type instanceof ArrayType) {
      storedType = new ArrayType(parts.get(0).type());
    } else if (type instanceof MapType) {
      storedType = new MapType(parts.get(0).type(), parts.get(1).type());
    }
    return new Field(storedNames.isEmpty() ? name : storedNames.get(0), storedType);
  }
}
