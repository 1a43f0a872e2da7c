package dev.segue.api;

/** A {@link Schema} that is built as in Spark, and may be the type of a column. */
public final class StructType extends Schema implements DataType {
  /** No columns. */
  public StructType() {
    this(new StructField[0]);
  }

  /** Some columns. */
  public StructType(StructField[] fields) {
    this(schemaOf(fields));
  }

  private StructType(Schema columns) {
    super(columns.type());
  }

  /** Reads DDL, such as {@code id string, ts timestamp}. */
  public static StructType fromDDL(String ddl) {
    return new StructType(Schema.fromDDL(ddl));
  }

  @Override
  public StructType add(String name, String dataType) {
    return new StructType(super.add(name, dataType));
  }

  /** These columns followed by one more. Any column may hold null. */
  public StructType add(String name, String dataType, boolean nullable) {
    return add(name, dataType);
  }

  /** These columns followed by one more. */
  public StructType add(String name, DataType dataType) {
    return add(name, dataType.simpleString());
  }

  /** These columns followed by one more. Any column may hold null. */
  public StructType add(String name, DataType dataType, boolean nullable) {
    return add(name, dataType);
  }

  /** These columns followed by one more. */
  public StructType add(StructField field) {
    return add(field.name(), field.dataType());
  }

  private static Schema schemaOf(StructField[] fields) {
    Schema schema = Schema.fromDDL("");
    for (StructField field : fields) {
      schema = schema.add(field.name(), field.dataType().simpleString());
    }
    return schema;
  }
}
