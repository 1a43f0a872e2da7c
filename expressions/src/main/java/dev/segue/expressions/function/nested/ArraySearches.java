package dev.segue.expressions.function.nested;

import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.kernel.Comparators;
import dev.segue.expressions.kernel.Elements;
import dev.segue.expressions.kernel.KernelCall;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.expressions.kernel.SharedCollections;
import dev.segue.expressions.kernel.ValueOrder;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.VectorBuilder;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** The functions that compare an array's elements. */
final class ArraySearches {
  private ArraySearches() {}

  /** The greatest element for a sign of 1, and the least for -1. */
  static KernelNode extreme(CallSite call, int sign) {
    DataType type = call.takes(1).elementType(0);
    ValueOrder order = Comparators.of(type);
    return call.total(
        type,
        rows -> {
          Vector elements = rows.elements(0);
          return rows.eachPosition(
              elements,
              row -> {
                int best = -1;
                for (int i = rows.start(0, row); i < rows.end(0, row); i++) {
                  if (!elements.isNull(i)
                      && (best < 0 || sign * order.compare(elements, i, elements, best) > 0)) {
                    best = i;
                  }
                }
                return best;
              });
        },
        call.array(0));
  }

  /** The first argument and the last, as an array and a value of one type. */
  static KernelNode[] arrayAndValue(CallSite call) {
    DataType type = call.common(call.elementType(0), call.type(call.size() - 1));
    return new KernelNode[] {
      call.cast(call.array(0), new ArrayType(type)), call.cast(call.argument(call.size() - 1), type)
    };
  }

  static KernelNode contains(CallSite call) {
    KernelNode[] inputs = arrayAndValue(call.takes(2));
    ValueOrder order = Comparators.of(inputs[1].type());
    SharedCollections shared = call.shared(inputs[0], inputs[1]);
    if (shared != null) {
      SharedSearch search = new SharedSearch(shared, order);
      return call.total(
          Primitive.BOOLEAN,
          rows -> {
            IntUnaryOperator positions = search.positions(rows);
            return rows.eachLong(
                row -> {
                  int position = positions.applyAsInt(row);
                  return position == SharedSearch.UNKNOWN
                      ? rows.setNull(row)
                      : position >= 0 ? 1 : 0;
                });
          },
          shared,
          inputs[1]);
    }
    return call.total(
        Primitive.BOOLEAN,
        rows -> {
          Vector elements = rows.elements(0);
          int[] offsets = Elements.offsetsOf(rows.argument(0));
          return rows.eachLong(
              row -> {
                boolean sawNull = false;
                for (int i = offsets[row]; i < offsets[row + 1]; i++) {
                  if (elements.isNull(i)) {
                    sawNull = true;
                  } else if (order.compare(elements, i, rows.argument(1), row) == 0) {
                    return 1;
                  }
                }
                return sawNull ? rows.setNull(row) : 0;
              });
        },
        inputs);
  }

  static KernelNode position(CallSite call) {
    KernelNode[] inputs = arrayAndValue(call.takes(2));
    ValueOrder order = Comparators.nullsFirst(inputs[1].type());
    return call.total(
        Primitive.BIGINT,
        rows ->
            rows.eachLong(
                row -> {
                  for (int i = rows.start(0, row); i < rows.end(0, row); i++) {
                    if (order.compare(rows.elements(0), i, rows.argument(1), row) == 0) {
                      return i - rows.start(0, row) + 1L;
                    }
                  }
                  return 0;
                }),
        inputs);
  }

  static KernelNode remove(CallSite call) {
    KernelNode[] inputs = arrayAndValue(call.takes(2));
    ValueOrder order = Comparators.nullsFirst(inputs[1].type());
    return call.total(
        inputs[0].type(),
        rows ->
            rows.eachArray(
                (out, row) ->
                    copy(
                        rows,
                        0,
                        row,
                        i -> order.compare(rows.elements(0), i, rows.argument(1), row) != 0,
                        out)),
        inputs);
  }

  static KernelNode compact(CallSite call) {
    KernelNode array = call.takes(1).array(0);
    return call.total(
        array.type(),
        rows ->
            rows.eachArray((out, row) -> copy(rows, 0, row, i -> !rows.elements(0).isNull(i), out)),
        array);
  }

  static KernelNode union(CallSite call) {
    KernelNode[] arrays = comparableArrays(call);
    return call.total(
        arrays[0].type(),
        rows -> {
          ElementTable seen = new ElementTable();
          return rows.eachArray(
              (out, row) -> {
                for (int argument = 0; argument < arrays.length; argument++) {
                  Vector elements = rows.elements(argument);
                  copy(rows, argument, row, i -> seen.add(row, elements, i), out);
                }
              });
        },
        arrays);
  }

  /** The first array's distinct elements that the second has, or those that it lacks. */
  static KernelNode compareWithSecond(CallSite call, boolean shared) {
    KernelNode[] arrays = comparableArrays(call.takes(2));
    return call.total(
        arrays[0].type(),
        rows -> {
          ElementTable second = new ElementTable();
          ElementTable seen = new ElementTable();
          Vector elements = rows.elements(0);
          return rows.eachArray(
              (out, row) -> {
                second.addAll(rows, 1, row);
                copy(
                    rows,
                    0,
                    row,
                    i -> second.contains(row, elements, i) == shared && seen.add(row, elements, i),
                    out);
              });
        },
        arrays);
  }

  static KernelNode overlap(CallSite call) {
    return call.total(
        Primitive.BOOLEAN,
        rows -> {
          ElementTable second = new ElementTable();
          Vector elements = rows.elements(0);
          return rows.eachLong(
              row -> {
                second.addAll(rows, 1, row);
                if (places(rows, 0, row)
                    .anyMatch(i -> !elements.isNull(i) && second.contains(row, elements, i))) {
                  return 1;
                }
                boolean hasNull =
                    places(rows, 0, row).anyMatch(elements::isNull)
                        || places(rows, 1, row).anyMatch(rows.elements(1)::isNull);
                return hasNull
                        && rows.start(0, row) < rows.end(0, row)
                        && rows.start(1, row) < rows.end(1, row)
                    ? rows.setNull(row)
                    : 0;
              });
        },
        comparableArrays(call.takes(2)));
  }

  /** Appends the elements of a row whose positions pass a test. */
  private static void copy(
      KernelCall rows, int argument, int row, IntPredicate test, VectorBuilder out) {
    Vector elements = rows.elements(argument);
    int end = rows.end(argument, row);
    for (int i = rows.start(argument, row); i < end; i++) {
      if (test.test(i)) {
        out.appendFrom(elements, i);
      }
    }
  }

  private static IntStream places(KernelCall rows, int argument, int row) {
    return IntStream.range(rows.start(argument, row), rows.end(argument, row));
  }

  private static KernelNode[] comparableArrays(CallSite call) {
    List<KernelNode> arrays =
        call.unify(IntStream.range(0, call.size()).mapToObj(call::array).toList());
    Comparators.requireOrdered(arrays.get(0).type());
    return arrays.toArray(new KernelNode[0]);
  }
}
