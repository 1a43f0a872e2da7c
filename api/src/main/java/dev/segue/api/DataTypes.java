package dev.segue.api;

import java.util.List;

/** The types, under Spark's names. Any value may be null, whatever a {@code nullable} flag says. */
@SuppressWarnings("checkstyle:ConstantName")
public final class DataTypes {
  /** {@code boolean}. */
  public static final DataType BooleanType = new Spelled("boolean");

  /** {@code tinyint}. */
  public static final DataType ByteType = new Spelled("tinyint");

  /** {@code smallint}. */
  public static final DataType ShortType = new Spelled("smallint");

  /** {@code int}. */
  public static final DataType IntegerType = new Spelled("int");

  /** {@code bigint}. */
  public static final DataType LongType = new Spelled("bigint");

  /** {@code float}. */
  public static final DataType FloatType = new Spelled("float");

  /** {@code double}. */
  public static final DataType DoubleType = new Spelled("double");

  /** {@code string}. */
  public static final DataType StringType = new Spelled("string");

  /** {@code binary}. */
  public static final DataType BinaryType = new Spelled("binary");

  /** {@code date}. */
  public static final DataType DateType = new Spelled("date");

  /** {@code timestamp}. */
  public static final DataType TimestampType = new Spelled("timestamp");

  /** {@code timestamp_ntz}. */
  public static final DataType TimestampNTZType = new Spelled("timestamp_ntz");

  record Spelled(String simpleString) implements DataType {
    @Override
    public String toString() {
      return simpleString;
    }
  }

  private DataTypes() {}

  /** A decimal of so many digits, of which some follow the point. */
  public static DataType createDecimalType(int precision, int scale) {
    return new Spelled("decimal(" + precision + "," + scale + ")");
  }

  /** An array. */
  public static DataType createArrayType(DataType element) {
    return new Spelled("array<" + element.simpleString() + ">");
  }

  /** An array. */
  public static DataType createArrayType(DataType element, boolean nullable) {
    return createArrayType(element);
  }

  /** A map. */
  public static DataType createMapType(DataType key, DataType value) {
    return new Spelled("map<" + key.simpleString() + "," + value.simpleString() + ">");
  }

  /** A map. */
  public static DataType createMapType(DataType key, DataType value, boolean nullable) {
    return createMapType(key, value);
  }

  /** A column. */
  public static StructField createStructField(String name, DataType type, boolean nullable) {
    return new StructField(name, type, nullable, Metadata.empty());
  }

  /** A struct, or a schema. */
  public static StructType createStructType(StructField[] fields) {
    return new StructType(fields);
  }

  /** A struct, or a schema. */
  public static StructType createStructType(List<StructField> fields) {
    return new StructType(fields.toArray(StructField[]::new));
  }
}
