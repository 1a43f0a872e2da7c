package dev.segue.connectors.iceberg.read;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Values;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Optional;
import java.util.UUID;
import java.util.function.IntSupplier;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.UUIDUtil;
import org.jspecify.annotations.Nullable;

/** Iceberg's types and values as Segue's, and back. */
public final class IcebergTypes {
  private static final int NANOS_PER_MICRO = 1000;

  private IcebergTypes() {}

  /** The type that a scalar is read as, if it has one. */
  static Optional<DataType> scalarOf(Type type, boolean keepsLocalTimes) {
    return Optional.ofNullable(
        switch (type.typeId()) {
          case BOOLEAN -> Primitive.BOOLEAN;
          case INTEGER -> Primitive.INT;
          case LONG -> Primitive.BIGINT;
          case FLOAT -> Primitive.FLOAT;
          case DOUBLE -> Primitive.DOUBLE;
          case DATE -> Primitive.DATE;
          case TIMESTAMP ->
              keepsLocalTimes && !((Types.TimestampType) type).shouldAdjustToUTC()
                  ? Primitive.TIMESTAMP_NTZ
                  : Primitive.TIMESTAMP;
          case TIMESTAMP_NANO -> Primitive.TIMESTAMP;
          case STRING, UUID -> Primitive.STRING;
          case FIXED, BINARY, GEOMETRY, GEOGRAPHY -> Primitive.BINARY;
          case DECIMAL ->
              new DecimalType(
                  ((Types.DecimalType) type).precision(), ((Types.DecimalType) type).scale());
          case UNKNOWN -> Primitive.VOID;
          default -> null;
        });
  }

  /** The type of a new table's column, with ids from a counter. */
  public static Type toIceberg(DataType type, IntSupplier ids) {
    if (type instanceof StructType struct) {
      return Types.StructType.of(
          struct.fields().stream()
              .map(
                  field ->
                      Types.NestedField.optional(
                          ids.getAsInt(), field.name(), columnType(field, ids)))
              .toList());
    } else if (type instanceof ArrayType array) {
      return Types.ListType.ofOptional(ids.getAsInt(), toIceberg(array.element(), ids));
    } else if (type instanceof MapType map) {
      return Types.MapType.ofOptional(
          ids.getAsInt(), ids.getAsInt(), toIceberg(map.key(), ids), toIceberg(map.value(), ids));
    } else if (type instanceof DecimalType decimal) {
      return Types.DecimalType.of(decimal.precision(), decimal.scale());
    } else if (!(type instanceof Primitive) || type == Primitive.VOID) {
      throw new SegueException(
          "Iceberg has no type for "
              + type
              + ". Convert it with `cast`, or leave it out with `drop`.");
    }
    return switch ((Primitive) type) {
      case BOOLEAN -> Types.BooleanType.get();
      case TINYINT, SMALLINT, INT -> Types.IntegerType.get();
      case BIGINT -> Types.LongType.get();
      case FLOAT -> Types.FloatType.get();
      case DOUBLE -> Types.DoubleType.get();
      case STRING -> Types.StringType.get();
      case DATE -> Types.DateType.get();
      case TIMESTAMP -> Types.TimestampType.withZone();
      case TIMESTAMP_NTZ -> Types.TimestampType.withoutZone();
      case BINARY, VOID -> Types.BinaryType.get();
    };
  }

  /** A value of a vector as the library holds it. */
  public static Object toIceberg(Object value) {
    if (value instanceof LocalDate date) {
      return (int) date.toEpochDay();
    } else if (value instanceof Instant time) {
      return Values.micros(time);
    } else if (value instanceof LocalDateTime time) {
      return Values.micros(time);
    }
    return value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value;
  }

  /** A scalar of the library as a vector of some type takes it. */
  public static @Nullable Object valueOf(@Nullable Object value, Type stored, DataType type) {
    if (value == null || type instanceof DecimalType || type == Primitive.BOOLEAN) {
      return value;
    } else if (Values.isLong(type)) {
      return Values.box(type, storedForm(value, stored, type));
    } else if (value instanceof ByteBuffer bytes) {
      return stored.typeId() == Type.TypeID.UUID
          ? UUIDUtil.convert(bytes.duplicate()).toString()
          : ByteBuffers.toByteArray(bytes);
    }
    return type == Primitive.STRING ? value.toString() : value;
  }

  /** A scalar of the library as a {@code LongVector} of some type stores it. */
  static long storedForm(Object value, Type stored, DataType type) {
    if (value instanceof BigDecimal || value instanceof Boolean) {
      return Values.unbox(type, value);
    }
    long number = ((Number) value).longValue();
    return stored.typeId() == Type.TypeID.TIMESTAMP_NANO
        ? Math.floorDiv(number, NANOS_PER_MICRO)
        : number;
  }

  private static Type columnType(Field field, IntSupplier ids) {
    try {
      return toIceberg(field.type(), ids);
    } catch (SegueException e) {
      throw e.within("column `" + field.name() + "`");
    }
  }
}
