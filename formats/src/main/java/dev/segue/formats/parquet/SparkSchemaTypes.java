package dev.segue.formats.parquet;

import dev.segue.formats.conversion.Conversions;
import dev.segue.formats.conversion.SparkTypes;
import dev.segue.spi.option.Node.Entries;
import dev.segue.spi.option.Node.Items;
import dev.segue.spi.option.Node.Scalar;
import dev.segue.spi.option.NodeJson;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.jspecify.annotations.Nullable;

/**
 * Refines a file's column types from the Spark schema in its footer, where that is more precise
 * than Parquet's.
 *
 * @param keepsLocalTimes whether a timestamp without a zone stays one; other writers' are read as
 *     UTC
 */
record SparkSchemaTypes(boolean keepsLocalTimes) {
  static SchemaNode.Struct apply(FileMetaData footer, SchemaNode.Struct root) {
    SparkSchemaTypes types =
        new SparkSchemaTypes(String.valueOf(footer.getCreated_by()).startsWith("segue "));
    for (KeyValue entry :
        footer.isSetKey_value_metadata() ? footer.getKey_value_metadata() : List.<KeyValue>of()) {
      if (entry.getKey().equals(SparkTypes.PARQUET_KEY)
          && entry.isSetValue()
          && (types.keepsLocalTimes() || entry.getValue().contains("\"interval "))) {
        return types.struct(root, NodeJson.parse(entry.getValue()));
      }
    }
    return root;
  }

  private SchemaNode retype(SchemaNode node, @Nullable Object note) {
    if (node instanceof SchemaNode.Struct struct) {
      return struct(struct, note);
    } else if (node instanceof SchemaNode.Repeated list) {
      return new SchemaNode.Repeated(
          list.place(), retype(list.element(), part(note, "elementType")));
    } else if (node instanceof SchemaNode.Keyed map) {
      return new SchemaNode.Keyed(
          map.place(),
          retype(map.key(), part(note, "keyType")),
          retype(map.value(), part(note, "valueType")));
    }
    return node instanceof SchemaNode.Leaf leaf && note instanceof Scalar name
        ? leaf(leaf, name.text())
        : node;
  }

  private SchemaNode.Struct struct(SchemaNode.Struct struct, @Nullable Object note) {
    Map<String, @Nullable Object> notes = new HashMap<>();
    if (part(note, "fields") instanceof Items noted) {
      for (Object field : noted.items()) {
        if (part(field, "name") instanceof Scalar name) {
          notes.put(name.text(), part(field, "type"));
        }
      }
    }
    List<SchemaNode> nodes = new ArrayList<>();
    List<Field> fields = new ArrayList<>();
    for (String name : struct.type().names()) {
      SchemaNode node = retype(struct.fields().get(nodes.size()), notes.get(name));
      nodes.add(node);
      fields.add(new Field(name, node.type()));
    }
    return new SchemaNode.Struct(struct.place(), nodes, new StructType(fields), struct.ids());
  }

  private SchemaNode leaf(SchemaNode.Leaf leaf, String name) {
    DataType type = leaf.type();
    IntervalType interval = SparkTypes.interval(name);
    if (interval != null && type == Conversions.storageOf(interval)) {
      type = interval;
    } else if (keepsLocalTimes
        && type == Primitive.TIMESTAMP
        && name.equals(Primitive.TIMESTAMP_NTZ.toString())) {
      type = Primitive.TIMESTAMP_NTZ;
    }
    return leaf.as(leaf.meaning(), type, leaf.scale());
  }

  private static @Nullable Object part(@Nullable Object note, String key) {
    return note instanceof Entries entries ? entries.get(key) : null;
  }
}
