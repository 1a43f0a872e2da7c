package dev.segue.expressions.kernel;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.ArrayVector;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.DoubleVector;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.StructVector;
import dev.segue.spi.vector.Values;
import dev.segue.spi.vector.WideDecimalVector;
import java.util.Arrays;
import java.util.List;

/**
 * SQL's order of values. Text sorts by its bytes, NaN is the greatest number and equals itself, the
 * two zeros are equal, and a null inside an array or a struct comes first.
 */
public final class Comparators {
  private Comparators() {}

  /** Throws a {@link SegueException} if a type holds a map, and so cannot be compared. */
  public static void requireOrdered(DataType type) {
    of(type);
  }

  /** The order of a type, or a {@link SegueException} if it holds a map. */
  public static ValueOrder of(DataType type) {
    if (Values.isLong(type)) {
      return (a, i, b, j) ->
          Long.compare(((LongVector) a).values()[i], ((LongVector) b).values()[j]);
    } else if (Values.isBytes(type)) {
      return (a, i, b, j) -> compare((BytesVector) a, i, (BytesVector) b, j);
    } else if (type.isFloating()) {
      return (a, i, b, j) ->
          Double.compare(
              ((DoubleVector) a).values()[i] + 0.0, ((DoubleVector) b).values()[j] + 0.0);
    } else if (type instanceof DecimalType) {
      return (a, i, b, j) ->
          ((WideDecimalVector) a).values()[i].compareTo(((WideDecimalVector) b).values()[j]);
    } else if (type instanceof ArrayType array) {
      ValueOrder elements = nullsFirst(array.element());
      return (a, i, b, j) -> compareArrays(elements, (ArrayVector) a, i, (ArrayVector) b, j);
    } else if (type instanceof StructType struct) {
      List<ValueOrder> fields =
          struct.fields().stream().map(field -> nullsFirst(field.type())).toList();
      return (a, i, b, j) -> compareStructs(fields, (StructVector) a, i, (StructVector) b, j);
    } else if (type instanceof MapType) {
      throw new SegueException(
          "values of type "
              + type
              + " cannot be compared or sorted. Use one of the map's values instead.");
    }
    return (a, i, b, j) -> 0;
  }

  /** Whether a type has a map in it, and so has no order. */
  public static boolean holdsMap(DataType type) {
    return type instanceof MapType
        || (type instanceof ArrayType array && holdsMap(array.element()))
        || (type instanceof StructType struct
            && struct.fields().stream().anyMatch(field -> holdsMap(field.type())));
  }

  /** An order that also takes nulls. */
  public static ValueOrder nullsFirst(DataType type) {
    ValueOrder order = of(type);
    return (a, i, b, j) ->
        a.isNull(i) || b.isNull(j)
            ? Boolean.compare(b.isNull(j), a.isNull(i))
            : order.compare(a, i, b, j);
  }

  private static int compare(BytesVector a, int rowA, BytesVector b, int rowB) {
    int startA = a.start(rowA);
    int startB = b.start(rowB);
    return Arrays.compareUnsigned(
        a.data(), startA, startA + a.length(rowA), b.data(), startB, startB + b.length(rowB));
  }

  private static int compareArrays(
      ValueOrder elements, ArrayVector a, int rowA, ArrayVector b, int rowB) {
    int i = a.offsets()[rowA];
    int j = b.offsets()[rowB];
    for (; i < a.offsets()[rowA + 1] && j < b.offsets()[rowB + 1]; i++, j++) {
      int order = elements.compare(a.elements(), i, b.elements(), j);
      if (order != 0) {
        return order;
      }
    }
    return Integer.compare(a.offsets()[rowA + 1] - i, b.offsets()[rowB + 1] - j);
  }

  private static int compareStructs(
      List<ValueOrder> fields, StructVector a, int rowA, StructVector b, int rowB) {
    for (int i = 0; i < fields.size(); i++) {
      int order = fields.get(i).compare(a.fields().get(i), rowA, b.fields().get(i), rowB);
      if (order != 0) {
        return order;
      }
    }
    return 0;
  }
}
