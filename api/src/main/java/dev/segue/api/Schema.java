package dev.segue.api;

import dev.segue.api.internal.JavaTypes;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.StructType;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Named, typed columns in order. Types are spelled as in Spark's DDL, and names match in any letter
 * case.
 */
public sealed class Schema implements Serializable permits dev.segue.api.StructType {
  private final StructType type;

  Schema(StructType type) {
    this.type = type;
  }

  /** Reads DDL, such as {@code id string, ts timestamp}. */
  public static Schema fromDDL(String ddl) {
    return new Schema(
        ddl.isBlank()
            ? StructType.EMPTY
            : AnalysisException.translating(() -> TypeParser.parseSchema(ddl)));
  }

  /** The columns that hold a record's components. */
  public static Schema of(Class<? extends Record> record) {
    return new Schema(AnalysisException.translating(() -> JavaTypes.columnsOf(record)));
  }

  /** These columns followed by one more. */
  public Schema add(String name, String dataType) {
    return plus(name, AnalysisException.translating(() -> TypeParser.parseType(dataType)));
  }

  /** The number of columns. */
  public int size() {
    return type.size();
  }

  /** The columns' names. */
  public String[] fieldNames() {
    return type.names().toArray(String[]::new);
  }

  /** The columns. */
  public Field[] fields() {
    return type.fields().stream()
        .map(field -> new Field(field.name(), field.type().toString()))
        .toArray(Field[]::new);
  }

  /** A column's position, or an {@link IllegalArgumentException} that suggests the nearest name. */
  public int fieldIndex(String name) {
    try {
      return type.indexOf(name);
    } catch (SegueException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  /** The text that {@link #fromDDL} reads. */
  public String toDDL() {
    return type.toDdl();
  }

  /** The columns as one type, such as {@code struct<id:string>}. */
  public String simpleString() {
    return type.toString();
  }

  StructType type() {
    return type;
  }

  Schema plus(String name, DataType dataType) {
    return new Schema(type.plus(List.of(new dev.segue.spi.type.Field(name, dataType))));
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof Schema schema && type.equals(schema.type);
  }

  @Override
  public final int hashCode() {
    return type.hashCode();
  }

  @Override
  public String toString() {
    return toDDL();
  }

  /**
   * One column.
   *
   * @param name its name
   * @param dataType its type, such as {@code array<string>}
   */
  public record Field(String name, String dataType) {}
}
