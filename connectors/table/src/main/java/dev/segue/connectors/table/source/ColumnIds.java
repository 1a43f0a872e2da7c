package dev.segue.connectors.table.source;

import dev.segue.connectors.table.TableColumn;
import dev.segue.connectors.table.TableSchema;
import dev.segue.formats.parquet.FieldMapping;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.StructType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Ties a job's names for columns to the table's ids, so that it follows a column that is renamed.
 */
final class ColumnIds {
  /** By dotted paths. */
  private final Map<String, Integer> ids;

  ColumnIds(Map<String, Integer> ids) {
    this.ids = new LinkedHashMap<>(ids);
  }

  Map<String, Integer> toMap() {
    return new LinkedHashMap<>(ids);
  }

  /**
   * The table's column for each field, under the field's name. A field that has no id yet gets that
   * of the column with its name.
   */
  List<TableColumn> bind(StructType wanted, TableSchema table) {
    for (String name : wanted.names()) {
      if (table.unsupported().containsKey(name) && !ids.containsKey(Field.quote(name))) {
        throw new SegueException(
            "the column `"
                + name
                + "` cannot be read: "
                + table.unsupported().get(name)
                + ". Leave it out of `schema`.");
      }
    }
    return bind("", wanted.fields(), table.columns());
  }

  private List<TableColumn> bind(String prefix, List<Field> fields, List<TableColumn> columns) {
    StructType names = TableColumn.schemaOf(columns);
    Map<Integer, TableColumn> byId = new HashMap<>();
    columns.forEach(column -> byId.put(column.id(), column));
    List<TableColumn> bound = new ArrayList<>();
    for (Field field : fields) {
      String path = prefix + Field.quote(field.name());
      Integer id = ids.get(path);
      TableColumn column = id == null ? byName(field.name(), names, columns) : byId.get(id);
      if (column == null) {
        // A column that was dropped is still in the older files.
        column =
            new TableColumn(
                field.name(),
                id == null ? FieldMapping.NO_ID : id,
                List.of(),
                field.type(),
                List.of(),
                false,
                null);
      } else if (column.id() != FieldMapping.NO_ID) {
        ids.put(path, column.id());
      }
      bound.add(
          new TableColumn(
              field.name(),
              column.id(),
              column.storedNames(),
              column.type(),
              bind(path + ".", TableColumn.partsOf(field.type()), column.children()),
              false,
              column.fallback(),
              column.matchesByName()));
    }
    return bound;
  }

  /** A column that was renamed before it had an id is still stored under its first name. */
  private static @Nullable TableColumn byName(
      String name, StructType names, List<TableColumn> columns) {
    int index = names.find(name);
    return index >= 0
        ? columns.get(index)
        : columns.stream()
            .filter(column -> column.storedNames().contains(name))
            .findFirst()
            .orElse(null);
  }
}
