package dev.segue.expressions.function.nested;

import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.kernel.Elements;
import dev.segue.expressions.kernel.KernelCall;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.expressions.kernel.Utf8Ranges;
import dev.segue.expressions.kernel.ValueOrder;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.ArrayVector;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.RowSizes;
import dev.segue.spi.vector.StructVector;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.VectorBuilder;
import dev.segue.spi.vector.Vectors;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The functions that add, move or take an array's elements by their places. */
final class ArrayEdits {
  static final String NO_ZERO = "there is no index 0: the first element is 1, and the last is -1";

  private ArrayEdits() {}

  /** The value is the call's last argument. */
  static KernelNode insert(CallSite call, KernelNode place) {
    KernelNode[] inputs = ArraySearches.arrayAndValue(call);
    return call.inspecting(
        inputs[0].type(),
        rows ->
            rows.propagateNulls(0)
                .propagateNulls(2)
                .eachArray((out, row) -> insert(rows, row, out)),
        inputs[0],
        inputs[1],
        place);
  }

  private static void insert(KernelCall rows, int row, VectorBuilder out) {
    int start = rows.start(0, row);
    int length = rows.end(0, row) - start;
    long place = rows.longs(2)[row];
    if (place == 0) {
      rows.fail(row, NO_ZERO);
      return;
    }
    long index = place > 0 ? place - 1 : length + place + 1;
    rows.reserve(row, Math.max(-index, index - length), Long.BYTES);
    for (long i = Math.min(0, index); i < Math.max(length, index + 1); i++) {
      if (i == index) {
        out.appendFrom(rows.argument(1), row);
      }
      if (i >= 0 && i < length) {
        out.appendFrom(rows.elements(0), start + (int) i);
      } else if (i < 0 || i < index) {
        out.appendNull();
      }
    }
  }

  static KernelNode repeat(CallSite call) {
    return call.inspecting(
        new ArrayType(call.takes(2).type(0)),
        rows ->
            rows.propagateNulls(1)
                .eachArray(
                    (out, row) -> {
                      int count = rows.integer(1, row);
                      rows.reserve(
                          row,
                          count,
                          Math.max(Long.BYTES, RowSizes.of(rows.argument(0), row, row + 1)));
                      for (int i = 0; i < count; i++) {
                        out.appendFrom(rows.argument(0), row);
                      }
                    }),
        call.argument(0),
        call.argument(1, Primitive.INT));
  }

  static KernelNode slice(CallSite call) {
    KernelNode array = call.takes(3).array(0);
    return call.partial(
        array.type(),
        rows ->
            rows.eachArray(
                (out, row) -> {
                  long place = rows.longs(1)[row];
                  long length = rows.longs(2)[row];
                  if (place == 0 || length < 0) {
                    rows.fail(row, place == 0 ? NO_ZERO : "the length cannot be negative");
                  }
                  long first =
                      place > 0 ? rows.start(0, row) + place - 1 : rows.end(0, row) + place;
                  long end =
                      first < rows.start(0, row)
                          ? first
                          : Math.min(rows.end(0, row), first + length);
                  for (long i = first; i < end; i++) {
                    out.appendFrom(rows.elements(0), (int) i);
                  }
                }),
        array,
        call.argument(1, Primitive.INT),
        call.argument(2, Primitive.INT));
  }

  static KernelNode reverse(CallSite call) {
    DataType type = call.takes(1).type(0);
    if (type instanceof ArrayType) {
      return call.total(
          type,
          rows ->
              rows.eachArray(
                  (out, row) -> {
                    for (int i = rows.end(0, row) - 1; i >= rows.start(0, row); i--) {
                      out.appendFrom(rows.elements(0), i);
                    }
                  }),
          call.argument(0));
    }
    KernelNode value =
        type == Primitive.BINARY ? call.argument(0) : call.argument(0, Primitive.STRING);
    return call.total(
        value.type(),
        rows ->
            rows.eachText(
                (row, out) -> {
                  BytesVector text = rows.bytes(0);
                  for (int end = Utf8Ranges.end(text, row); end > text.start(row); ) {
                    int start =
                        type == Primitive.BINARY
                            ? end - 1
                            : Utf8Ranges.previous(text.data(), text.start(row), end);
                    out.write(text.data(), start, end - start);
                    end = start;
                  }
                }),
        value);
  }

  /** Sorts each of the first argument's arrays in its row's order. */
  static Vector sort(KernelCall rows, IntFunction<ValueOrder> orderOfRow) {
    Elements sorted = Elements.of(rows.argument(0));
    int[] offsets = sorted.offsets();
    int[] scratch = new int[sorted.positions().length];
    for (int row = 0; row < rows.size(); row++) {
      sorted.sort(
          offsets[row], offsets[row + 1], rows.elements(0), orderOfRow.apply(row), 1, scratch);
    }
    return new ArrayVector(
        rows.type(), rows.size(), offsets, sorted.select(rows.elements(0)), rows.nulls());
  }

  static KernelNode flatten(CallSite call) {
    if (!(call.takes(1).elementType(0) instanceof ArrayType type)) {
      throw call.misfit(0, "an array of arrays");
    }
    return call.total(
        type,
        rows -> {
          ArrayVector inner = (ArrayVector) rows.elements(0);
          int[] offsets = new int[rows.size() + 1];
          Arrays.setAll(offsets, row -> inner.offsets()[rows.start(0, row)]);
          nullWhereAnyElementIs(rows);
          return new ArrayVector(type, rows.size(), offsets, inner.elements(), rows.nulls());
        },
        call.argument(0));
  }

  static void nullWhereAnyElementIs(KernelCall rows) {
    Vector elements = rows.elements(0);
    for (int row = 0; elements.nulls() != null && row < rows.size(); row++) {
      if (IntStream.range(rows.start(0, row), rows.end(0, row)).anyMatch(elements::isNull)) {
        rows.setNull(row);
      }
    }
  }

  static KernelNode zip(CallSite call) {
    KernelNode[] arrays = new KernelNode[call.size()];
    Arrays.setAll(arrays, call::array);
    StructType type =
        new StructType(
            IntStream.range(0, arrays.length)
                .mapToObj(
                    i ->
                        new Field(
                            NestedConstructors.fieldName(call.syntax(i), String.valueOf(i)),
                            call.elementType(i)))
                .toList());
    return call.total(
        new ArrayType(type),
        rows -> {
          Elements places = placesOfLongest(rows);
          List<Vector> fields =
              IntStream.range(0, arrays.length).mapToObj(i -> padded(rows, i, places)).toList();
          return new ArrayVector(
              rows.type(),
              rows.size(),
              places.offsets(),
              new StructVector(type, places.positions().length, fields, null),
              rows.nulls());
        },
        arrays);
  }

  /** Room in each row for the longest of the arguments' arrays. */
  static Elements placesOfLongest(KernelCall rows) {
    int[] offsets = new int[rows.size() + 1];
    for (int row = 0; row < rows.size(); row++) {
      int longest = 0;
      for (int i = 0; !rows.isNull(row) && i < rows.arguments().size(); i++) {
        longest = Math.max(longest, rows.end(i, row) - rows.start(i, row));
      }
      offsets[row + 1] = offsets[row] + longest;
    }
    return new Elements(offsets, Vectors.range(0, offsets[rows.size()]));
  }

  /** An argument's elements in those places, with nulls after them. */
  static Vector padded(KernelCall rows, int argument, Elements places) {
    int[] positions = new int[places.positions().length];
    for (int row = 0; row < rows.size(); row++) {
      int next = rows.start(argument, row);
      int end = rows.end(argument, row);
      for (int i = places.offsets()[row]; i < places.offsets()[row + 1]; i++) {
        positions[i] = next < end ? next++ : -1;
      }
    }
    return Elements.pick(rows.elements(argument), positions, positions.length);
  }
}
