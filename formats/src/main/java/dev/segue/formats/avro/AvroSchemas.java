package dev.segue.formats.avro;

import dev.segue.formats.conversion.SparkTypes;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.Primitive;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Gives Avro schemas the types that Spark gives them, except that nanoseconds are timestamps. */
public final class AvroSchemas {
  /** The column that holds the datum of a schema that is not a record. */
  static final String SOLE_COLUMN = "value";

  /** Follows a column's path for its elements. */
  static final String ITEMS = "[]";

  /** The property in which Spark notes an interval's type. */
  static final String SPARK_TYPE = "spark.sql.catalyst.type";

  /** The scale of a decimal whose own would leave no whole digits. */
  private static final int NARROWED_SCALE = 18;

  private AvroSchemas() {}

  /**
   * A schema with some that it refers to written into it. Each of those follows what it refers to.
   */
  public static String inline(Collection<String> referred, String schemaJson) {
    Schema.Parser parser = lenientParser();
    referred.forEach(each -> parse(each, parser));
    return parse(schemaJson, parser).toString();
  }

  /** Whether a schema is a record's, perhaps in a union with null. */
  public static boolean isRecord(String schemaJson) {
    return isRecord(branches(parse(schemaJson)));
  }

  static boolean isRecord(List<Schema> branches) {
    return branches.size() == 1 && branches.get(0).getType() == Schema.Type.RECORD;
  }

  static Schema parse(String schemaJson) {
    return parse(schemaJson, lenientParser());
  }

  /** The names and defaults of a writer's schema do not affect its data. */
  private static Schema.Parser lenientParser() {
    return new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false);
  }

  private static Schema parse(String schemaJson, Schema.Parser parser) {
    try {
      return parser.parse(schemaJson);
    } catch (RuntimeException | StackOverflowError e) {
      String reason = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
      throw new SegueException(
          "the Avro schema is not valid: " + reason.replaceFirst("^(\\w+\\.)+\\w+Exception: ", ""),
          e);
    }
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

  static boolean isMemberName(String name) {
    return name.matches("(?i)member\\d+");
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

  /** A decimal that is declared wider than any column is read where its values fit. */
  private static DecimalType decimalOf(LogicalTypes.Decimal decimal) {
    int most = DecimalType.MAX_PRECISION;
    return decimal.getPrecision() <= most
        ? new DecimalType(decimal.getPrecision(), decimal.getScale())
        : new DecimalType(most, decimal.getScale() < most ? decimal.getScale() : NARROWED_SCALE);
  }

  /** The type of a scalar; null for other schemas. */
  static @Nullable DataType scalar(Schema schema) {
    LogicalType logical = schema.getLogicalType();
    String meaning = logical == null ? "" : logical.getName();
    if (logical instanceof LogicalTypes.Decimal decimal) {
      return decimalOf(decimal);
    }
    IntervalType interval = SparkTypes.interval(schema.getProp(SPARK_TYPE));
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
