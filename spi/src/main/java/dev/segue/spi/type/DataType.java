package dev.segue.spi.type;

import java.io.Serializable;

/** A column's type. {@code toString} gives DDL that parses back to an equal type. */
public sealed interface DataType extends Serializable
    permits Primitive, DecimalType, IntervalType, ArrayType, MapType, StructType {
  default boolean isIntegral() {
    return this == Primitive.TINYINT
        || this == Primitive.SMALLINT
        || this == Primitive.INT
        || this == Primitive.BIGINT;
  }

  default boolean isFloating() {
    return this == Primitive.FLOAT || this == Primitive.DOUBLE;
  }

  default boolean isNumeric() {
    return isIntegral() || isFloating() || this instanceof DecimalType;
  }

  /** Whether it is a timestamp, with or without a zone. */
  default boolean isTimestamp() {
    return this == Primitive.TIMESTAMP || this == Primitive.TIMESTAMP_NTZ;
  }

  default boolean isNested() {
    return this instanceof ArrayType || this instanceof MapType || this instanceof StructType;
  }
}
