package dev.segue.expressions.function;

import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Locale;
import java.util.stream.Collectors;

/** What the {@code schema_of_} functions share. */
public final class SchemaText {
  private SchemaText() {}

  /**
   * An inferred type as Spark spells it. Where nothing was known, it is text, and a field that is
   * an empty struct is left out.
   */
  public static String of(DataType type) {
    if (type instanceof StructType struct) {
      return struct.fields().stream()
          .filter(field -> !field.type().equals(StructType.EMPTY))
          .map(field -> Field.quote(field.name()) + ": " + of(field.type()))
          .collect(Collectors.joining(", ", "STRUCT<", ">"));
    } else if (type instanceof ArrayType array) {
      return "ARRAY<" + of(array.element()) + ">";
    }
    return (type == Primitive.VOID ? Primitive.STRING : type).toString().toUpperCase(Locale.ROOT);
  }

  /** The type that is inferred for a whole number. */
  public static DataType ofWhole(BigInteger value) {
    int digits = new BigDecimal(value).precision();
    return value.bitLength() < Long.SIZE
        ? Primitive.BIGINT
        : digits > DecimalType.MAX_PRECISION ? Primitive.DOUBLE : new DecimalType(digits, 0);
  }
}
