package dev.segue.formats.parquet;

import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Renames a file's fields to those that they map to. */
record MappedSchema(boolean hasIds) {
  /** No column has such a name. The field stays, since it tells where its struct is null. */
  private static final String UNMAPPED = "\0";

  private static final int UUID_BYTES = 16;

  static SchemaNode.Struct of(SchemaNode.Struct root, List<FieldMapping> columns) {
    return new MappedSchema(root.ids().stream().anyMatch(id -> id != FieldMapping.NO_ID))
        .struct(root, columns);
  }

  private SchemaNode.Struct struct(SchemaNode.Struct stored, List<FieldMapping> mappings) {
    Map<Integer, Integer> indexById = new HashMap<>();
    List<SchemaNode> nodes = new ArrayList<>(stored.fields());
    List<Field> fields = new ArrayList<>();
    for (int i = 0; i < nodes.size(); i++) {
      indexById.put(stored.ids().get(i), i);
      fields.add(new Field(UNMAPPED + i, nodes.get(i).type()));
    }
    for (FieldMapping mapping : mappings) {
      int index =
          hasIds && mapping.id() != FieldMapping.NO_ID
              ? indexById.getOrDefault(mapping.id(), -1)
              : byName(stored.type(), mapping);
      if (index >= 0) {
        nodes.set(index, node(stored.fields().get(index), mapping));
        fields.set(index, new Field(mapping.name(), nodes.get(index).type()));
      }
    }
    return new SchemaNode.Struct(stored.place(), nodes, new StructType(fields), stored.ids());
  }

  private SchemaNode node(SchemaNode stored, FieldMapping mapping) {
    List<FieldMapping> children = mapping.children();
    if (stored instanceof SchemaNode.Struct struct) {
      return struct(struct, children);
    } else if (stored instanceof SchemaNode.Repeated list && children.size() == 1) {
      return new SchemaNode.Repeated(list.place(), node(list.element(), children.get(0)));
    } else if (stored instanceof SchemaNode.Keyed map && children.size() == 2) {
      return new SchemaNode.Keyed(
          map.place(), node(map.key(), children.get(0)), node(map.value(), children.get(1)));
    } else if (stored instanceof SchemaNode.Leaf leaf
        && mapping.isText()
        && leaf.type() == Primitive.BINARY
        && leaf.width() == UUID_BYTES) {
      return leaf.as(LogicalMapping.UUID_BYTES, Primitive.STRING, 0);
    }
    return stored;
  }

  private static int byName(StructType stored, FieldMapping mapping) {
    return mapping.storedNames().stream()
        .mapToInt(stored::find)
        .filter(index -> index >= 0)
        .findFirst()
        .orElse(-1);
  }
}
