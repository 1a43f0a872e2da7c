package dev.segue.formats.avro;

import dev.segue.formats.conversion.SparkTypes;
import dev.segue.spi.error.Limits;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Gives Avro schemas the types that Spark gives them, except that nanoseconds are timestamps. */
public final class AvroSchemas {
  /** The column that holds the datum of a schema that is not a record. */
  static final String SOLE_COLUMN = "value";

  /** Named types can be reused, so a short schema may unfold into a huge one. */
  private static final int MOST_FIELDS = 100_000;

  private final Set<String> enclosingRecords = new HashSet<>();
  private int fields;

  private AvroSchemas() {}

  /**
   * The columns of a schema's records. Those that no type can hold, such as recursive ones, are
   * left out.
   *
   * @throws SegueException if the text is not an Avro schema
   */
  public static StructType toStruct(String schemaJson) {
    Schema schema = parse(schemaJson);
    AvroSchemas mapper = new AvroSchemas();
    List<Field> columns = new ArrayList<>();
    members(schema)
        .forEach(
            (name, member) -> {
              DataType type = mapper.typeOf(member, 1);
              if (type != null) {
                columns.add(new Field(name, type));
              }
            });
    return new StructType(columns);
  }

  /** Whether a schema is a record's, perhaps in a union with null. */
  public static boolean isRecord(String schemaJson) {
    return isRecord(branches(parse(schemaJson)));
  }

  private static boolean isRecord(List<Schema> branches) {
    return branches.size() == 1 && branches.get(0).getType() == Schema.Type.RECORD;
  }

  /** Parses leniently, since the names and defaults of a writer's schema do not affect its data. */
  static Schema parse(String schemaJson) {
    try {
      return new Schema.Parser(NameValidator.NO_VALIDATION)
          .setValidateDefaults(false)
          .parse(schemaJson);
    } catch (RuntimeException | StackOverflowError e) {
      String reason = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
      throw new SegueException(
          "the Avro schema is not valid: " + reason.replaceFirst("^(\\w+\\.)+\\w+Exception: ", ""),
          e);
    }
  }

  /** A schema's type, or null if none can hold it. */
  static @Nullable DataType typeOf(Schema schema) {
    return new AvroSchemas().typeOf(schema, 1);
  }

  /** The top-level columns by name, in the order in which they are written. */
  static Map<String, Schema> members(Schema schema) {
    List<Schema> branches = branches(schema);
    if (!isRecord(branches)) {
      return Map.of(SOLE_COLUMN, schema);
    }
    Map<String, Schema> members = new LinkedHashMap<>();
    branches.get(0).getFields().forEach(field -> members.put(field.name(), field.schema()));
    return members;
  }

  /** A union's branches without null, or else the schema alone. */
  static List<Schema> branches(Schema schema) {
    return schema.isUnion()
        ? schema.getTypes().stream().filter(branch -> branch.getType() != Schema.Type.NULL).toList()
        : List.of(schema);
  }

  /** Whether a union is a struct with a field for each branch, rather than one wider type. */
  static boolean hasMembers(Schema union) {
    return branches(union).size() > 1 && widenedNumber(branches(union)) == null;
  }

  static String memberName(int branch) {
    return "member" + branch;
  }

  private static @Nullable DataType widenedNumber(List<Schema> branches) {
    List<@Nullable DataType> types = new ArrayList<>();
    for (Schema branch : branches) {
      types.add(scalar(branch));
    }
    if (types.size() == 2 && types.containsAll(List.of(Primitive.INT, Primitive.BIGINT))) {
      return Primitive.BIGINT;
    }
    return types.size() == 2 && types.containsAll(List.of(Primitive.FLOAT, Primitive.DOUBLE))
        ? Primitive.DOUBLE
        : null;
  }

  private @Nullable DataType typeOf(Schema schema, int depth) {
    if (depth > Limits.NESTING_LEVELS) {
      throw new SegueException(
          "the Avro schema passes the limit of " + Limits.NESTING_LEVELS + " levels of nesting.");
    }
    if (++fields > MOST_FIELDS) {
      throw new SegueException("the Avro schema passes the limit of " + MOST_FIELDS + " fields.");
    }
    return switch (schema.getType()) {
      case RECORD -> recordOf(schema, depth);
      case UNION -> unionOf(schema, depth);
      case ARRAY -> {
        DataType element = typeOf(schema.getElementType(), depth + 1);
        yield element == null ? null : new ArrayType(element);
      }
      case MAP -> {
        DataType value = typeOf(schema.getValueType(), depth + 1);
        yield value == null ? null : new MapType(Primitive.STRING, value);
      }
      default -> scalar(schema);
    };
  }

  private @Nullable DataType recordOf(Schema record, int depth) {
    if (!enclosingRecords.add(record.getFullName())) {
      return null;
    }
    DataType struct = structOf(members(record), depth);
    enclosingRecords.remove(record.getFullName());
    return struct;
  }

  private @Nullable DataType unionOf(Schema union, int depth) {
    List<Schema> branches = branches(union);
    if (branches.size() <= 1) {
      return branches.isEmpty() ? Primitive.VOID : typeOf(branches.get(0), depth);
    }
    if (!hasMembers(union)) {
      return widenedNumber(branches);
    }
    Map<String, Schema> members = new LinkedHashMap<>();
    branches.forEach(branch -> members.put(memberName(members.size()), branch));
    return structOf(members, depth);
  }

  private @Nullable DataType structOf(Map<String, Schema> members, int depth) {
    List<Field> struct = new ArrayList<>();
    for (Map.Entry<String, Schema> member : members.entrySet()) {
      DataType type = typeOf(member.getValue(), depth + 1);
      if (type == null) {
        return null;
      }
      struct.add(new Field(member.getKey(), type));
    }
    return new StructType(struct);
  }

  /** The type of a scalar; null for other schemas, and for decimals of too many digits. */
  static @Nullable DataType scalar(Schema schema) {
    LogicalType logical = schema.getLogicalType();
    String meaning = logical == null ? "" : logical.getName();
    if (logical instanceof LogicalTypes.Decimal decimal) {
      return decimal.getPrecision() > DecimalType.MAX_PRECISION
          ? null
          : new DecimalType(decimal.getPrecision(), decimal.getScale());
    }
    IntervalType interval = SparkTypes.interval(schema.getProp("spark.sql.catalyst.type"));
    if (interval != null
        && schema.getType() == (interval.countsMonths() ? Schema.Type.INT : Schema.Type.LONG)) {
      return interval;
    }
    return switch (schema.getType()) {
      case NULL -> Primitive.VOID;
      case BOOLEAN -> Primitive.BOOLEAN;
      case INT -> meaning.equals("date") ? Primitive.DATE : Primitive.INT;
      case LONG -> meaning.contains("timestamp-") ? Primitive.TIMESTAMP : Primitive.BIGINT;
      case FLOAT -> Primitive.FLOAT;
      case DOUBLE -> Primitive.DOUBLE;
      case STRING, ENUM -> Primitive.STRING;
      case BYTES, FIXED -> meaning.equals("uuid") ? Primitive.STRING : Primitive.BINARY;
      default -> null;
    };
  }
}
