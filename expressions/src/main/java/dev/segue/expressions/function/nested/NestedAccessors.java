package dev.segue.expressions.function.nested;

import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.kernel.Comparators;
import dev.segue.expressions.kernel.Elements;
import dev.segue.expressions.kernel.FailurePolicy;
import dev.segue.expressions.kernel.KernelCall;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.expressions.kernel.SharedCollections;
import dev.segue.expressions.kernel.ValueOrder;
import dev.segue.spi.error.Names;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.ArrayVector;
import dev.segue.spi.vector.MapVector;
import dev.segue.spi.vector.NullVector;
import dev.segue.spi.vector.StructVector;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.Vectors;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Takes a field, an element or a value out of something nested. */
public final class NestedAccessors {
  /** How an index counts, and what happens when it is outside the array. */
  enum Indexing {
    FROM_ZERO,
    FROM_ZERO_OR_NULL,
    FROM_ONE
  }

  /** Makes a result of each row's entry among some maps, which is negative if it has none. */
  @FunctionalInterface
  interface EntryResult {
    Vector apply(KernelCall rows, MapVector maps, IntUnaryOperator entry);
  }

  private NestedAccessors() {}

  /** {@code a.name}, whose call has the base and the name as its arguments. */
  public static KernelNode member(CallSite call, String name) {
    DataType type = call.type(0);
    if (type instanceof MapType) {
      return mapValue(call);
    } else if (type instanceof StructType struct) {
      int index = indexOf(call, struct, name);
      return call.nullAware(
          struct.type(index), rows -> field(rows.argument(0), index), List.of(call.argument(0)));
    } else if (type instanceof ArrayType array && array.element() instanceof StructType struct) {
      int index = indexOf(call, struct, name);
      return call.total(
          new ArrayType(struct.type(index)),
          rows -> {
            ArrayVector arrays = (ArrayVector) rows.argument(0);
            return new ArrayVector(
                rows.type(),
                rows.size(),
                arrays.offsets(),
                field(arrays.elements(), index),
                rows.nulls());
          },
          call.argument(0));
    }
    throw call.error(
        FailurePolicy.quote(call.syntax(0))
            + " is "
            + type
            + ", which has no field `"
            + name
            + "`");
  }

  /** {@code a[i]}. */
  static KernelNode subscript(CallSite call) {
    DataType type = call.type(0);
    boolean hasFields =
        type instanceof StructType
            || (type instanceof ArrayType array && array.element() instanceof StructType);
    if (hasFields && call.type(1) == Primitive.STRING) {
      return member(call, String.valueOf(call.constant(1, Primitive.STRING)));
    }
    return type instanceof MapType ? mapValue(call) : element(call, Indexing.FROM_ZERO);
  }

  static KernelNode elementAt(CallSite call) {
    return call.takes(2).type(0) instanceof MapType
        ? mapValue(call)
        : element(call, Indexing.FROM_ONE);
  }

  static KernelNode element(CallSite call, Indexing indexing) {
    if (!(call.takes(2).type(0) instanceof ArrayType array)) {
      throw call.misfit(
          0, indexing == Indexing.FROM_ZERO_OR_NULL ? "an array" : "an array or a map");
    }
    KernelNode index = call.argument(1, Primitive.BIGINT);
    SharedCollections shared = call.shared(call.argument(0), index);
    if (shared != null) {
      return call.partial(
          array.element(),
          rows -> sharedElements(rows, (ArrayVector) shared.values(), indexing),
          shared,
          index);
    }
    return call.partial(
        array.element(),
        rows ->
            rows.eachPosition(
                ((ArrayVector) rows.argument(0)).elements(), row -> position(rows, row, indexing)),
        call.argument(0),
        index);
  }

  private static Vector sharedElements(KernelCall rows, ArrayVector arrays, Indexing indexing) {
    int[] offsets = arrays.offsets();
    boolean isLenient =
        indexing == Indexing.FROM_ZERO_OR_NULL
            || rows.onFailure().outcome() == FailurePolicy.Outcome.NULL;
    return rows.eachPosition(
        arrays.elements(),
        row -> {
          int place = rows.integer(0, row);
          long written = rows.longs(1)[row];
          int position = positionIn(offsets, place, written, indexing);
          if (position >= 0 || (isLenient && !isForbiddenZero(written, indexing))) {
            return position;
          }
          // The error must show the array, and not its place.
          return position(rows.single(row, arrays.select(new int[] {place}, 1)), 0, indexing);
        });
  }

  /** Where an index of one array is among all arrays' elements, or -1 if it is outside. */
  private static int positionIn(int[] offsets, int array, long written, Indexing indexing) {
    int length = offsets[array + 1] - offsets[array];
    long index =
        indexing != Indexing.FROM_ONE ? written : written < 0 ? length + written : written - 1;
    return index >= 0 && index < length ? offsets[array] + (int) index : -1;
  }

  private static boolean isForbiddenZero(long written, Indexing indexing) {
    return indexing == Indexing.FROM_ONE && written == 0;
  }

  private static KernelNode mapValue(CallSite call) {
    return lookUp(
        call,
        call.mapType(0).value(),
        (rows, maps, entry) -> rows.eachPosition(maps.values(), entry));
  }

  /** Looks a key up in a map. */
  static KernelNode lookUp(CallSite call, DataType type, EntryResult result) {
    MapType map = call.mapType(0);
    DataType key =
        map.key().isNumeric() && call.type(1).isNumeric()
            ? call.common(map.key(), call.type(1))
            : map.key() == Primitive.VOID ? call.type(1) : map.key();
    ValueOrder order = Comparators.of(key);
    KernelNode searched = call.cast(call.argument(0), new MapType(key, map.value()));
    KernelNode wanted = call.argument(1, key);
    SharedCollections shared = call.shared(searched, wanted);
    if (shared != null) {
      SharedSearch search = new SharedSearch(shared, order);
      return call.total(
          type,
          rows -> result.apply(rows, (MapVector) shared.values(), search.positions(rows)),
          shared,
          wanted);
    }
    return call.total(
        type,
        rows -> {
          MapVector maps = (MapVector) rows.argument(0);
          return result.apply(
              rows,
              maps,
              row -> {
                for (int i = maps.offsets()[row]; i < maps.offsets()[row + 1]; i++) {
                  if (order.compare(maps.keys(), i, rows.argument(1), row) == 0) {
                    return i;
                  }
                }
                return -1;
              });
        },
        searched,
        wanted);
  }

  private static int indexOf(CallSite call, StructType struct, String name) {
    int index = struct.find(name);
    if (index < 0) {
      throw call.error(Names.unknown("field", name, struct.names()).detail());
    }
    return index;
  }

  private static Vector field(Vector structs, int index) {
    Vector field = ((StructVector) structs).fields().get(index);
    return field instanceof NullVector
        ? Vectors.nulls(((StructType) structs.type()).type(index), structs.size())
        : field;
  }

  private static int position(KernelCall rows, int row, Indexing indexing) {
    long written = rows.longs(1)[row];
    int position = positionIn(Elements.offsetsOf(rows.argument(0)), row, written, indexing);
    if (position >= 0) {
      return position;
    } else if (isForbiddenZero(written, indexing)) {
      throw rows.onFailure().error(rows.arguments(), row, ArrayEdits.NO_ZERO);
    } else if (indexing != Indexing.FROM_ZERO_OR_NULL) {
      rows.fail(
          row,
          KernelCall.advise(
              "the index is outside the array",
              indexing == Indexing.FROM_ONE ? "try_element_at" : "get"));
    }
    return -1;
  }
}
