package dev.segue.formats.conversion;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeJson;
import dev.segue.spi.option.NodeWriter;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes the metadata in which Spark records types that Parquet and Avro cannot express,
 * such as an interval's fields.
 */
public final class SparkTypes {
  /** The key of a Parquet footer's schema. */
  public static final String PARQUET_KEY = "org.apache.spark.sql.parquet.row.metadata";

  private SparkTypes() {}

  /** The interval type that a note names, or null. */
  public static @Nullable IntervalType interval(@Nullable String name) {
    try {
      return name != null
              && name.startsWith("interval ")
              && TypeParser.parseType(name) instanceof IntervalType interval
          ? interval
          : null;
    } catch (SegueException unknownToSegue) {
      return null;
    }
  }

  /** Whether a type holds a part that needs a note to be read back as it is. */
  public static boolean needsNote(DataType type) {
    if (type instanceof StructType struct) {
      return struct.fields().stream().anyMatch(field -> needsNote(field.type()));
    } else if (type instanceof MapType map) {
      return needsNote(map.key()) || needsNote(map.value());
    } else if (type instanceof ArrayType array) {
      return needsNote(array.element());
    }
    return type instanceof IntervalType || type == Primitive.TIMESTAMP_NTZ;
  }

  /** A schema in Spark's JSON. */
  public static String toJson(StructType schema) {
    return NodeJson.compact(tree(schema));
  }

  private static Node tree(DataType type) {
    Map<String, Object> keys = new LinkedHashMap<>();
    if (type instanceof StructType struct) {
      keys.put("type", "struct");
      keys.put("fields", struct.fields().stream().map(SparkTypes::tree).toList());
    } else if (type instanceof MapType map) {
      keys.put("type", "map");
      keys.put("keyType", tree(map.key()));
      keys.put("valueType", tree(map.value()));
      keys.put("valueContainsNull", true);
    } else if (type instanceof ArrayType array) {
      keys.put("type", "array");
      keys.put("elementType", tree(array.element()));
      keys.put("containsNull", true);
    } else {
      return Node.scalar(
          switch (type.toString()) {
            case "tinyint" -> "byte";
            case "smallint" -> "short";
            case "int" -> "integer";
            case "bigint" -> "long";
            default -> type.toString();
          });
    }
    return NodeWriter.write(keys);
  }

  private static Node tree(Field field) {
    return Node.Entries.EMPTY
        .with("name", Node.scalar(field.name()))
        .with("type", tree(field.type()))
        .with("nullable", Node.scalar(true))
        .with("metadata", Node.Entries.EMPTY);
  }
}
