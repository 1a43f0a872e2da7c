package dev.segue.formats.json;

import dev.segue.spi.error.Limits;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeJson;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.option.NodeWriter;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Columns from a JSON Schema, and the reverse. A value that has no one type is read as its text.
 */
public final class JsonSchemaTypes {
  private static final String TITLE = "segue.Row";

  /** The keyword for a type that JSON's own cannot tell. */
  private static final String SQL_TYPE = "sqlType";

  private final Node root;
  private final Set<String> enclosing = new HashSet<>();
  private final boolean isDerived;
  private int fields;

  private JsonSchemaTypes(Node root) {
    this.root = root;
    isDerived = root instanceof Node.Entries keys && text(keys.get("title")).equals(TITLE);
  }

  /** The columns of a schema's objects; none if it does not describe one kind of object. */
  public static StructType columnsOf(String schemaJson) {
    Node root = NodeJson.parse(schemaJson);
    return new JsonSchemaTypes(root).typeOf(root) instanceof StructType columns
        ? columns
        : StructType.EMPTY;
  }

  /** Whether a schema was made here, and so may change with the columns. */
  public static boolean isDerived(String schemaJson) {
    return new JsonSchemaTypes(NodeJson.parse(schemaJson)).isDerived;
  }

  /**
   * The schema of what {@link JsonEncoder} writes. It allows no other fields, so that a later one
   * may add some.
   */
  public static String of(StructType columns) {
    Map<String, Object> schema = describe(columns);
    schema.putAll(Map.of("title", TITLE, "type", "object"));
    return NodeJson.compact(NodeWriter.write(schema));
  }

  private static Map<String, Object> describe(DataType type) {
    Map<String, Object> schema = new TreeMap<>();
    String kind = "object";
    if (type instanceof StructType struct) {
      Map<String, Object> properties = new LinkedHashMap<>();
      struct.fields().forEach(field -> properties.put(field.name(), describe(field.type())));
      schema.putAll(Map.of("properties", properties, "additionalProperties", false));
    } else if (type instanceof MapType map) {
      schema.put("additionalProperties", describe(map.value()));
    } else if (type instanceof ArrayType array) {
      kind = "array";
      schema.put("items", describe(array.element()));
    } else {
      kind =
          type == Primitive.BOOLEAN
              ? "boolean"
              : type.isIntegral() ? "integer" : type.isNumeric() ? "number" : "string";
      schema.put(SQL_TYPE, type.toString());
    }
    schema.put("type", List.of("null", kind));
    return schema;
  }

  private DataType typeOf(@Nullable Node schema) {
    if (!(schema instanceof Node.Entries keys) || ++fields > Limits.SCHEMA_FIELDS) {
      return Primitive.STRING;
    } else if (isDerived && keys.get(SQL_TYPE) instanceof Node.Scalar type) {
      return NodeReader.read(type, DataType.class);
    } else if (keys.get("$ref") instanceof Node.Scalar reference) {
      return referredTo(reference.text());
    }
    List<Node> choices =
        Stream.of("oneOf", "anyOf")
            .flatMap(key -> listOf(keys.get(key)).stream())
            .filter(
                choice ->
                    !(choice instanceof Node.Entries each && text(each.get("type")).equals("null")))
            .toList();
    if (!choices.isEmpty() && keys.get("type") == null) {
      return choices.size() == 1 ? typeOf(choices.get(0)) : Primitive.STRING;
    }
    List<String> types =
        listOf(keys.get("type")).stream()
            .map(JsonSchemaTypes::text)
            .filter(type -> !type.equals("null"))
            .toList();
    return switch (types.size() == 1 ? types.get(0) : types.isEmpty() ? "object" : "") {
      case "boolean" -> Primitive.BOOLEAN;
      case "integer" -> Primitive.BIGINT;
      case "number" -> Primitive.DOUBLE;
      case "array" -> new ArrayType(typeOf(keys.get("items")));
      case "object" -> objectOf(keys);
      case "string" ->
          switch (text(keys.get("format"))) {
            case "date-time" -> Primitive.TIMESTAMP;
            case "date" -> Primitive.DATE;
            default -> Primitive.STRING;
          };
      default -> Primitive.STRING;
    };
  }

  private DataType objectOf(Node.Entries keys) {
    if (keys.get("properties") instanceof Node.Entries properties
        && !properties.entries().isEmpty()) {
      return new StructType(
          properties.entries().entrySet().stream()
              .map(each -> new Field(each.getKey(), typeOf(each.getValue())))
              .toList());
    }
    return keys.get("additionalProperties") instanceof Node.Entries values
        ? new MapType(Primitive.STRING, typeOf(values))
        : Primitive.STRING;
  }

  private DataType referredTo(String pointer) {
    if (!pointer.startsWith("#/")
        || enclosing.size() > Limits.NESTING_LEVELS
        || !enclosing.add(pointer)) {
      return Primitive.STRING;
    }
    Node target = root;
    for (String key : pointer.substring(2).split("/", -1)) {
      target = target instanceof Node.Entries keys ? keys.get(key) : null;
    }
    DataType type = typeOf(target);
    enclosing.remove(pointer);
    return type;
  }

  private static List<Node> listOf(@Nullable Node node) {
    return node instanceof Node.Items list
        ? list.items()
        : node == null ? List.of() : List.of(node);
  }

  private static String text(@Nullable Node node) {
    return node instanceof Node.Scalar scalar ? scalar.text() : "";
  }
}
