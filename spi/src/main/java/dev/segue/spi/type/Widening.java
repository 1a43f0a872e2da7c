package dev.segue.spi.type;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds the common type of two types without changing any value, for merging streams or files. */
public final class Widening {
  private Widening() {}

  /**
   * The wider of two types, or empty if they differ in more than width, an interval's fields or a
   * timestamp's zone.
   */
  public static Optional<DataType> of(DataType a, DataType b) {
    if (a.equals(b) || b == Primitive.VOID) {
      return Optional.of(a);
    }
    if (a == Primitive.VOID) {
      return Optional.of(b);
    }
    if (a.isNumeric() && b.isNumeric()) {
      return Optional.of(ofNumbers(a, b));
    }
    if (a.isTimestamp() && b.isTimestamp()) {
      return Optional.of(Primitive.TIMESTAMP);
    }
    if (a instanceof IntervalType x && b instanceof IntervalType y) {
      return x.span(y);
    }
    if (a instanceof ArrayType x && b instanceof ArrayType y) {
      return of(x.element(), y.element()).map(ArrayType::new);
    }
    if (a instanceof MapType x && b instanceof MapType y) {
      return of(x.key(), y.key())
          .flatMap(key -> of(x.value(), y.value()).map(value -> new MapType(key, value)));
    }
    if (a instanceof StructType x && b instanceof StructType y && x.size() == y.size()) {
      return ofStructs(x, y);
    }
    return Optional.empty();
  }

  /** The common type of two numeric types, by Spark's ANSI rules. */
  public static DataType ofNumbers(DataType a, DataType b) {
    if (a.equals(b)) {
      return a;
    }
    if (a.isFloating() || b.isFloating()) {
      return Primitive.DOUBLE;
    }
    if (a instanceof Primitive x && b instanceof Primitive y) {
      return x.compareTo(y) > 0 ? x : y;
    }
    DecimalType x = DecimalType.holding(a);
    DecimalType y = DecimalType.holding(b);
    int whole = Math.max(x.precision() - x.scale(), y.precision() - y.scale());
    int scale = Math.min(Math.max(x.scale(), y.scale()), DecimalType.MAX_PRECISION - whole);
    return new DecimalType(whole + scale, scale);
  }

  private static Optional<DataType> ofStructs(StructType a, StructType b) {
    List<Field> fields = new ArrayList<>();
    for (Field field : a.fields()) {
      int other = b.find(field.name());
      Optional<DataType> type = other < 0 ? Optional.empty() : of(field.type(), b.type(other));
      if (type.isEmpty()) {
        return type;
      }
      fields.add(new Field(field.name(), type.get()));
    }
    return Optional.of(new StructType(fields));
  }
}
