package dev.segue.formats.parquet;

import dev.segue.formats.conversion.Conversions;
import dev.segue.formats.conversion.SparkTypes;
import dev.segue.model.tree.Node.Entries;
import dev.segue.model.tree.Node.Items;
import dev.segue.model.tree.Node.Scalar;
import dev.segue.model.tree.NodeJson;
import dev.segue.model.type.DataType;
import dev.segue.model.type.Field;
import dev.segue.model.type.IntervalType;
import dev.segue.model.type.Primitive;
import dev.segue.model.type.StructType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.jspecify.annotations.Nullable;

/**
 * Gives a file's columns the types that Spark's schema in its footer states, where Parquet's own
 * say less.
 *
 * @param keepsLocalTimes whether a timestamp without a zone stays one; other writers' are read as
 *     UTC
 */
record NotedTypes(boolean keepsLocalTimes) {
  static Node.Struct apply(FileMetaData footer, Node.Struct root) {
    NotedTypes types = new NotedTypes(String.valueOf(footer.getCreated_by()).startsWith("segue "));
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

  private Node retype(Node node, @Nullable Object note) {
    if (node instanceof Node.Struct struct) {
      return struct(struct, note);
    } else if (node instanceof Node.Repeated list) {
      return new Node.Repeated(list.place(), retype(list.element(), part(note, "elementType")));
    } else if (node instanceof Node.Keyed map) {
      return new Node.Keyed(
          map.place(),
          retype(map.key(), part(note, "keyType")),
          retype(map.value(), part(note, "valueType")));
    }
    return node instanceof Node.Leaf leaf && note instanceof Scalar name
        ? leaf(leaf, name.text())
        : node;
  }

  private Node.Struct struct(Node.Struct struct, @Nullable Object note) {
    Map<String, @Nullable Object> notes = new HashMap<>();
    if (part(note, "fields") instanceof Items noted) {
      for (Object field : noted.items()) {
        if (part(field, "name") instanceof Scalar name) {
          notes.put(name.text(), part(field, "type"));
        }
      }
    }
    List<Node> nodes = new ArrayList<>();
    List<Field> fields = new ArrayList<>();
    for (String name : struct.type().names()) {
      Node node = retype(struct.fields().get(nodes.size()), notes.get(name));
      nodes.add(node);
      fields.add(new Field(name, node.type()));
    }
    return new Node.Struct(struct.place(), nodes, new StructType(fields));
  }

  private Node leaf(Node.Leaf leaf, String name) {
    DataType type = leaf.type();
    IntervalType interval = SparkTypes.interval(name);
    if (interval != null && type == Conversions.storageOf(interval)) {
      type = interval;
    } else if (keepsLocalTimes
        && type == Primitive.TIMESTAMP
        && name.equals(Primitive.TIMESTAMP_NTZ.toString())) {
      type = Primitive.TIMESTAMP_NTZ;
    }
    return new Node.Leaf(
        leaf.place(),
        leaf.column(),
        leaf.physical(),
        leaf.width(),
        leaf.meaning(),
        type,
        leaf.calendar());
  }

  private static @Nullable Object part(@Nullable Object note, String key) {
    return note instanceof Entries entries ? entries.get(key) : null;
  }
}
