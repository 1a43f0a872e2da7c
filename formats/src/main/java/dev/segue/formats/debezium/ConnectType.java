package dev.segue.formats.debezium;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What Kafka Connect's schema says of a value. Bare JSON has no schema, and then a column's type
 * decides.
 *
 * @param plain the type of the value as it is stored; null if nothing is known, and for nested
 *     values
 * @param name its meaning, such as {@code io.debezium.time.MicroTimestamp}; empty if it has none
 * @param parts a struct's fields. An array's elements are under {@link #ITEMS}, and a map's values
 *     under {@link #VALUES}
 */
public record ConnectType(
    @Nullable DataType plain,
    String name,
    int precision,
    int scale,
    Map<String, ConnectType> parts) {
  public static final String ITEMS = "[]";
  public static final String VALUES = "{}";
  public static final String DECIMAL = "org.apache.kafka.connect.data.Decimal";
  public static final ConnectType UNKNOWN = new ConnectType(null, "", 0, 0, Map.of());

  private static final Map<String, DataType> PLAIN_TYPES =
      Map.of(
          "int8",
          Primitive.TINYINT,
          "int16",
          Primitive.SMALLINT,
          "int32",
          Primitive.INT,
          "int64",
          Primitive.BIGINT,
          "float",
          Primitive.FLOAT,
          "double",
          Primitive.DOUBLE,
          "boolean",
          Primitive.BOOLEAN,
          "string",
          Primitive.STRING,
          "bytes",
          Primitive.BINARY);

  /** What a number counts. */
  enum Count {
    DAYS,
    EPOCH_TIME,
    TIME_OF_DAY,
    DURATION,
    OTHER
  }

  /** The type that the {@code schema} of Connect's JSON wrapper describes. */
  public static ConnectType ofJson(@Nullable Object schema) {
    if (!(schema instanceof Map<?, ?> keys)) {
      return UNKNOWN;
    }
    Map<String, ConnectType> parts = new LinkedHashMap<>();
    if (keys.get("fields") instanceof List<?> fields) {
      for (Object field : fields) {
        if (field instanceof Map<?, ?> named && named.get("field") instanceof String name) {
          parts.put(name, ofJson(field));
        }
      }
    } else if (keys.containsKey("items") || keys.containsKey("values")) {
      parts.put(
          keys.containsKey("items") ? ITEMS : VALUES,
          ofJson(keys.get(keys.containsKey("items") ? "items" : "values")));
    }
    return of(
        PLAIN_TYPES.get(String.valueOf(keys.get("type"))),
        keys.get("name"),
        keys.get("parameters"),
        parts);
  }

  /** A type with the name and the parameters that Connect wrote for it, if any. */
  public static ConnectType of(
      @Nullable DataType plain,
      @Nullable Object name,
      @Nullable Object parameters,
      Map<String, ConnectType> parts) {
    return new ConnectType(
        plain,
        name instanceof String text ? text : "",
        parameter(parameters, "connect.decimal.precision", DecimalType.MAX_PRECISION),
        parameter(parameters, "scale", 0),
        parts);
  }

  public ConnectType part(String key) {
    return parts.getOrDefault(key, UNKNOWN);
  }

  /** The columns of the table whose events have this type. */
  public StructType tableColumns() {
    ConnectType row = part("after");
    if (row.parts.isEmpty()) {
      throw new SegueException("the events do not describe their table's columns.")
          .withNote(
              "Give them in `schema`, or make this a later child of `followedBy`, which inherits the first child's.");
    }
    return (StructType) row.columnType();
  }

  Count count() {
    if (!name.startsWith("io.debezium.time.")
        && !name.startsWith("org.apache.kafka.connect.data.")) {
      return Count.OTHER;
    } else if (name.endsWith("Date")) {
      return Count.DAYS;
    } else if (name.endsWith("Timestamp")) {
      return Count.EPOCH_TIME;
    }
    return name.endsWith("Time")
        ? Count.TIME_OF_DAY
        : name.endsWith("Duration") ? Count.DURATION : Count.OTHER;
  }

  /** A count of time in microseconds. */
  long micros(long count) {
    return name.contains("Micro")
        ? count
        : name.contains("Nano") ? Math.floorDiv(count, 1000) : Math.multiplyExact(count, 1000);
  }

  private DataType columnType() {
    if (name.equals(DECIMAL)) {
      return scale >= 0
              && scale <= precision
              && precision >= 1
              && precision <= DecimalType.MAX_PRECISION
          ? new DecimalType(precision, scale)
          : Primitive.STRING;
    } else if (name.endsWith("VariableScaleDecimal")) {
      return Primitive.STRING;
    } else if (parts.containsKey(ITEMS)) {
      return new ArrayType(part(ITEMS).columnType());
    } else if (parts.containsKey(VALUES)) {
      return new MapType(Primitive.STRING, part(VALUES).columnType());
    } else if (plain == null) {
      return new StructType(
          parts.entrySet().stream()
              .map(part -> new Field(part.getKey(), part.getValue().columnType()))
              .toList());
    }
    return switch (count()) {
      case DAYS -> Primitive.DATE;
      case EPOCH_TIME -> name.contains("Zoned") ? Primitive.TIMESTAMP : Primitive.TIMESTAMP_NTZ;
      case TIME_OF_DAY -> Primitive.STRING;
      case DURATION -> IntervalType.DAY_TO_SECOND;
      case OTHER -> plain;
    };
  }

  private static int parameter(@Nullable Object parameters, String key, int orElse) {
    return parameters instanceof Map<?, ?> given
            && String.valueOf(given.get(key)).matches("-?[0-9]{1,5}")
        ? Integer.parseInt(String.valueOf(given.get(key)))
        : orElse;
  }
}
