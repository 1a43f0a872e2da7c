package dev.segue.formats.parquet;

import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.Primitive;
import java.util.UUID;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.Type;

/** Finds a stored column's type from its physical type and its annotation, new or old. */
record LeafTypes(SchemaElement element, int column, FieldLevels place, LegacyCalendar calendar) {
  private static final DecimalType UNSIGNED_LONG = new DecimalType(20, 0);

  /** As wide as PostgreSQL lets a column be declared. */
  private static final int WIDEST_DECIMAL = 1000;

  SchemaNode resolve() {
    if (element.getType() == Type.FIXED_LEN_BYTE_ARRAY) {
      FileChecks.require(element.getType_length() > 0, "a column of fixed length has no length");
    }
    // An annotation newer than the library has no field set; the format says to read past it.
    if (element.isSetLogicalType() && element.getLogicalType().isSet()) {
      return annotated(element.getLogicalType());
    }
    return element.isSetConverted_type() ? converted(element.getConverted_type()) : bare();
  }

  private SchemaNode annotated(LogicalType logical) {
    return switch (logical.getSetField()) {
      case STRING, ENUM, JSON -> text();
      case BSON, GEOMETRY, GEOGRAPHY -> bare();
      case DECIMAL -> decimal(logical.getDECIMAL().getPrecision(), logical.getDECIMAL().getScale());
      case DATE -> date();
      case TIMESTAMP ->
          // Spark never counts a time without a zone in the old calendar.
          (logical.getTIMESTAMP().isIsAdjustedToUTC()
                  ? this
                  : new LeafTypes(element, column, place, LegacyCalendar.NONE))
              .timestamp(logical.getTIMESTAMP().getUnit());
      case TIME -> timeOfDay(logical.getTIME().getUnit());
      case INTEGER ->
          logical.getINTEGER().isIsSigned()
              ? signed(logical.getINTEGER().getBitWidth())
              : unsigned(logical.getINTEGER().getBitWidth());
      case UUID -> leafIf(isFixed(16), LogicalMapping.UUID_BYTES, Primitive.STRING);
      case FLOAT16 -> leafIf(isFixed(2), LogicalMapping.HALF_FLOAT, Primitive.FLOAT);
      case UNKNOWN -> leaf(LogicalMapping.NOTHING, Primitive.VOID);
      default -> new SchemaNode.Unsupported(logical.getSetField().name());
    };
  }

  private SchemaNode converted(ConvertedType converted) {
    return switch (converted) {
      case UTF8, ENUM, JSON -> text();
      case BSON -> bare();
      case DECIMAL -> decimal(element.getPrecision(), element.getScale());
      case DATE -> date();
      case TIMESTAMP_MILLIS -> timestamp(LogicalMapping.MILLIS);
      case TIMESTAMP_MICROS -> timestamp(LogicalMapping.AS_STORED);
      case TIME_MILLIS -> leafIf(is(Type.INT32), LogicalMapping.MILLIS_OF_DAY, Primitive.STRING);
      case TIME_MICROS -> leafIf(is(Type.INT64), LogicalMapping.MICROS_OF_DAY, Primitive.STRING);
      case INT_8 -> signed(8);
      case INT_16 -> signed(16);
      case INT_32, INT_64 -> signed(32);
      case UINT_8 -> unsigned(8);
      case UINT_16 -> unsigned(16);
      case UINT_32, UINT_64 -> unsigned(32);
      default -> new SchemaNode.Unsupported(converted.name());
    };
  }

  private SchemaNode bare() {
    return switch (element.getType()) {
      case BOOLEAN -> leaf(LogicalMapping.AS_STORED, Primitive.BOOLEAN);
      case INT32 -> leaf(LogicalMapping.AS_STORED, Primitive.INT);
      case INT64 -> leaf(LogicalMapping.AS_STORED, Primitive.BIGINT);
      case INT96 -> leaf(LogicalMapping.JULIAN_NANOS, Primitive.TIMESTAMP);
      case FLOAT -> leaf(LogicalMapping.AS_STORED, Primitive.FLOAT);
      case DOUBLE -> leaf(LogicalMapping.AS_STORED, Primitive.DOUBLE);
      case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> leaf(LogicalMapping.AS_STORED, Primitive.BINARY);
    };
  }

  private SchemaNode text() {
    return leafIf(isBytes(), LogicalMapping.AS_STORED, Primitive.STRING);
  }

  private SchemaNode date() {
    return leafIf(is(Type.INT32), LogicalMapping.AS_STORED, Primitive.DATE);
  }

  private SchemaNode timestamp(TimeUnit unit) {
    if (!unit.isSet()) {
      return new SchemaNode.Unsupported("TIMESTAMP in an unknown unit");
    }
    return timestamp(
        unit.isSetMILLIS()
            ? LogicalMapping.MILLIS
            : unit.isSetNANOS() ? LogicalMapping.NANOS : LogicalMapping.AS_STORED);
  }

  private SchemaNode timestamp(LogicalMapping unit) {
    return is(Type.INT96) ? bare() : leafIf(is(Type.INT64), unit, Primitive.TIMESTAMP);
  }

  private SchemaNode timeOfDay(TimeUnit unit) {
    if (!unit.isSet()) {
      return new SchemaNode.Unsupported("TIME in an unknown unit");
    }
    return unit.isSetNANOS()
        ? leafIf(is(Type.INT64), LogicalMapping.NANOS_OF_DAY, Primitive.STRING)
        : converted(unit.isSetMILLIS() ? ConvertedType.TIME_MILLIS : ConvertedType.TIME_MICROS);
  }

  private SchemaNode signed(int bits) {
    if (is(Type.INT32) && bits <= 16) {
      return leaf(LogicalMapping.BOUNDED, bits <= 8 ? Primitive.TINYINT : Primitive.SMALLINT);
    }
    return bare();
  }

  private SchemaNode unsigned(int bits) {
    if (is(Type.INT64)) {
      return leaf(LogicalMapping.UNSIGNED_LONG, UNSIGNED_LONG);
    }
    if (bits <= 16) {
      return leafIf(
          is(Type.INT32), LogicalMapping.BOUNDED, bits <= 8 ? Primitive.SMALLINT : Primitive.INT);
    }
    return leafIf(is(Type.INT32), LogicalMapping.UNSIGNED_INT, Primitive.BIGINT);
  }

  private SchemaNode decimal(int precision, int scale) {
    if (precision < 1
        || precision > WIDEST_DECIMAL
        || scale < 0
        || scale > precision
        || (precision > DecimalType.MAX_PRECISION && !isBytes())) {
      return new SchemaNode.Unsupported("DECIMAL(" + precision + "," + scale + ")");
    } else if (precision > DecimalType.MAX_PRECISION) {
      return leaf(LogicalMapping.AS_STORED, Primitive.BINARY)
          .as(LogicalMapping.DECIMAL_TEXT, Primitive.STRING, scale);
    }
    DecimalType type = new DecimalType(precision, scale);
    return isBytes()
        ? leaf(LogicalMapping.DECIMAL_BYTES, type)
        : leafIf(
            type.isCompact() && (is(Type.INT32) || is(Type.INT64)), LogicalMapping.BOUNDED, type);
  }

  private SchemaNode leafIf(boolean valid, LogicalMapping meaning, DataType type) {
    return valid
        ? leaf(meaning, type)
        : new SchemaNode.Unsupported(element.getType() + " annotated as " + type);
  }

  private SchemaNode.Leaf leaf(LogicalMapping meaning, DataType type) {
    int width =
        switch (element.getType()) {
          case BOOLEAN, BYTE_ARRAY -> 0;
          case INT32, FLOAT -> 4;
          case INT64, DOUBLE -> 8;
          case INT96 -> 12;
          case FIXED_LEN_BYTE_ARRAY -> element.getType_length();
        };
    return new SchemaNode.Leaf(place, column, element.getType(), width, meaning, type, calendar, 0);
  }

  private boolean is(Type physical) {
    return element.getType() == physical;
  }

  private boolean isBytes() {
    return is(Type.BYTE_ARRAY) || is(Type.FIXED_LEN_BYTE_ARRAY);
  }

  private boolean isFixed(int length) {
    return is(Type.FIXED_LEN_BYTE_ARRAY) && element.getType_length() == length;
  }
}
