package dev.segue.expressions.cast;

import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.type.Widening;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;

/** Spark's ANSI rules for implicit casts. */
public final class Coercion {
  private Coercion() {}

  /**
   * The type in which two types meet, as in a comparison or the branches of a {@code case}. Text
   * gives way to the other type. Structs match by position.
   */
  public static Optional<DataType> common(DataType a, DataType b) {
    if (a.equals(b) || b == Primitive.VOID) {
      return Optional.of(a);
    } else if (a == Primitive.VOID) {
      return Optional.of(b);
    } else if (a.isNested() || b.isNested()) {
      return commonNested(a, b);
    } else if (a.isNumeric() && b.isNumeric()) {
      return Optional.of(Widening.ofNumbers(a, b));
    } else if (isTime(a) && isTime(b)) {
      return Optional.of(
          a == Primitive.TIMESTAMP || b == Primitive.TIMESTAMP
              ? Primitive.TIMESTAMP
              : Primitive.TIMESTAMP_NTZ);
    } else if (a instanceof IntervalType x && b instanceof IntervalType y) {
      return x.span(y);
    } else if (a == Primitive.STRING || b == Primitive.STRING) {
      DataType other = a == Primitive.STRING ? b : a;
      DataType number = other.isIntegral() ? Primitive.BIGINT : Primitive.DOUBLE;
      return other instanceof IntervalType
          ? Optional.empty()
          : Optional.of(other.isNumeric() ? number : other);
    }
    return Optional.empty();
  }

  /** Whether a function that wants one type takes an argument of another. */
  public static boolean isImplicit(DataType from, DataType to) {
    if (from.equals(to) || from == Primitive.VOID) {
      return true;
    } else if (from.isNested() || to.isNested()) {
      return allParts(from, to, Coercion::isImplicit);
    }
    return from == Primitive.STRING
        || to == Primitive.STRING
        || (from.isNumeric() && to.isNumeric())
        || areAlike(from, to);
  }

  /** Whether both are points in time, or both are intervals of one kind. */
  public static boolean areAlike(DataType a, DataType b) {
    return (isTime(a) && isTime(b))
        || (a instanceof IntervalType x
            && b instanceof IntervalType y
            && x.countsMonths() == y.countsMonths());
  }

  /** Whether two nested types have one shape, and each pair of their parts passes a test. */
  static boolean allParts(DataType a, DataType b, BiPredicate<DataType, DataType> test) {
    if (a instanceof ArrayType x && b instanceof ArrayType y) {
      return test.test(x.element(), y.element());
    } else if (a instanceof MapType x && b instanceof MapType y) {
      return test.test(x.key(), y.key()) && test.test(x.value(), y.value());
    }
    return a instanceof StructType x
        && b instanceof StructType y
        && x.size() == y.size()
        && IntStream.range(0, x.size()).allMatch(i -> test.test(x.type(i), y.type(i)));
  }

  public static boolean isTime(DataType type) {
    return type == Primitive.DATE || type.isTimestamp();
  }

  private static Optional<DataType> commonNested(DataType a, DataType b) {
    if (a instanceof ArrayType x && b instanceof ArrayType y) {
      return common(x.element(), y.element()).map(ArrayType::new);
    } else if (a instanceof MapType x && b instanceof MapType y) {
      return common(x.key(), y.key())
          .flatMap(key -> common(x.value(), y.value()).map(value -> new MapType(key, value)));
    } else if (a instanceof StructType x && b instanceof StructType y && x.size() == y.size()) {
      List<Field> fields = new ArrayList<>();
      for (int i = 0; i < x.size(); i++) {
        Optional<DataType> type = common(x.type(i), y.type(i));
        if (type.isEmpty() || !x.name(i).equalsIgnoreCase(y.name(i))) {
          return Optional.empty();
        }
        fields.add(new Field(x.name(i), type.get()));
      }
      return Optional.of(new StructType(fields));
    }
    return Optional.empty();
  }
}
