package dev.segue.expressions.function.nested;

import dev.segue.expressions.cast.Coercion;
import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.kernel.Closure;
import dev.segue.expressions.kernel.Comparators;
import dev.segue.expressions.kernel.Elements;
import dev.segue.expressions.kernel.Interleaving;
import dev.segue.expressions.kernel.KernelCall;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.expressions.kernel.ValueOrder;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.ArrayVector;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.Vectors;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** The functions that apply a lambda to an array's elements. */
final class ArrayLambdas {
  private ArrayLambdas() {}

  static KernelNode transform(CallSite call) {
    Closure lambda = call.takes(2).lambda(1, 1, call.elementType(0), Primitive.INT);
    return call.higherOrder(
        new ArrayType(lambda.type()),
        List.of(lambda),
        rows -> {
          Elements all = Elements.of(rows.propagateNulls().argument(0));
          return arrays(
              rows,
              all,
              lambda.apply(rows, all.owners(), all.select(rows.elements(0)), all.indexes()));
        },
        call.array(0));
  }

  static KernelNode filter(CallSite call) {
    Closure lambda =
        condition(call, call.takes(2).lambda(1, 1, call.elementType(0), Primitive.INT));
    return call.higherOrder(
        call.array(0).type(),
        List.of(lambda),
        rows -> {
          Elements all = Elements.of(rows.propagateNulls().argument(0));
          Elements kept =
              all.where(
                  lambda.apply(rows, all.owners(), all.select(rows.elements(0)), all.indexes()));
          return arrays(rows, kept, kept.select(rows.elements(0)));
        },
        call.array(0));
  }

  static KernelNode zip(CallSite call) {
    Closure lambda = call.takes(3).lambda(2, 2, call.elementType(0), call.elementType(1));
    return call.higherOrder(
        new ArrayType(lambda.type()),
        List.of(lambda),
        rows -> {
          Elements places = ArrayEdits.placesOfLongest(rows.propagateNulls());
          return arrays(
              rows,
              places,
              lambda.apply(
                  rows,
                  places.owners(),
                  ArrayEdits.padded(rows, 0, places),
                  ArrayEdits.padded(rows, 1, places)));
        },
        call.array(0),
        call.array(1));
  }

  /**
   * It takes the rows' first elements, then their second, and so on. So an element after one that
   * settles its row cannot fail.
   */
  static KernelNode quantify(CallSite call, boolean decisive) {
    Closure lambda = condition(call, call.takes(2).lambda(1, 1, call.elementType(0)));
    return call.higherOrder(
        Primitive.BOOLEAN,
        List.of(lambda),
        rows -> {
          boolean[] settled = new boolean[rows.size()];
          boolean[] unknown = new boolean[rows.size()];
          int[] open =
              rowsWhere(
                  Vectors.range(0, rows.size()),
                  row -> !rows.argument(0).isNull(row) && length(rows, row) > 0);
          for (int place = 0; open.length > 0; place++) {
            LongVector truths =
                (LongVector) lambda.apply(rows, open, elementsAt(rows, open, place));
            for (int i = 0; i < open.length; i++) {
              unknown[open[i]] |= truths.isNull(i);
              settled[open[i]] = !truths.isNull(i) && (truths.values()[i] != 0) == decisive;
            }
            int next = place + 1;
            open = rowsWhere(open, row -> !settled[row] && length(rows, row) > next);
          }
          return rows.propagateNulls()
              .eachLong(
                  row ->
                      !settled[row] && unknown[row]
                          ? rows.setNull(row)
                          : settled[row] == decisive ? 1 : 0);
        },
        call.array(0));
  }

  static KernelNode fold(CallSite call) {
    DataType type = call.takes(3, 4).type(1);
    Closure written = call.lambda(2, 2, type, call.elementType(0));
    if (!fits(written.type(), type)) {
      throw call.error(
          "the start is "
              + type
              + ", but the lambda gives "
              + written.type()
              + ". Cast one to the other.");
    }
    Closure merge = written.andThen(total -> call.cast(total, type));
    KernelNode folded =
        call.higherOrder(
            type, List.of(merge), rows -> fold(rows, merge), call.array(0), call.argument(1));
    if (call.size() == 3) {
      return folded;
    }
    Closure finish = call.lambda(3, 1, type);
    return call.higherOrder(
        finish.type(),
        List.of(merge, finish),
        rows -> {
          Vector totals = fold(rows, merge);
          int[] present = rowsWhere(Vectors.range(0, rows.size()), row -> !rows.isNull(row));
          Interleaving results = new Interleaving(rows.type(), rows.size());
          results.put(Vectors.nulls(rows.type(), rows.size()), Vectors.range(0, rows.size()));
          results.put(finish.apply(rows, present, totals.select(present, present.length)), present);
          return results.build();
        },
        call.array(0),
        call.argument(1));
  }

  /** Whether a value loses nothing as another type. Structs match by position. */
  private static boolean fits(DataType from, DataType to) {
    if (from instanceof StructType given && to instanceof StructType wanted) {
      return given.size() == wanted.size()
          && IntStream.range(0, given.size()).allMatch(i -> fits(given.type(i), wanted.type(i)));
    }
    return from == Primitive.STRING
        ? to == from
        : Coercion.common(from, to).equals(Optional.of(to));
  }

  private static Vector fold(KernelCall rows, Closure merge) {
    rows.propagateNulls(0);
    int[] open = Vectors.range(0, rows.size());
    Vector totals = rows.argument(1);
    Interleaving results = new Interleaving(totals.type(), rows.size());
    for (int place = 0; open.length > 0; place++) {
      int[] before = open;
      int done = place;
      IntPredicate goesOn = i -> !rows.isNull(before[i]) && length(rows, before[i]) > done;
      int[] going = rowsWhere(Vectors.range(0, open.length), goesOn);
      if (going.length < open.length) {
        int[] ending = rowsWhere(Vectors.range(0, open.length), goesOn.negate());
        results.put(
            totals.select(ending, ending.length),
            Arrays.stream(ending).map(i -> before[i]).toArray());
        totals = totals.select(going, going.length);
        open = Arrays.stream(going).map(i -> before[i]).toArray();
      }
      totals =
          open.length == 0
              ? totals
              : merge.apply(rows, open, totals, elementsAt(rows, open, place));
    }
    return rows.masked(results.build());
  }

  static KernelNode sort(CallSite call) {
    DataType element = call.takes(1, 2).elementType(0);
    if (call.size() == 1) {
      ValueOrder order = Comparators.of(element);
      ValueOrder nullsLast =
          (a, i, b, j) ->
              a.isNull(i) || b.isNull(j)
                  ? Boolean.compare(a.isNull(i), b.isNull(j))
                  : order.compare(a, i, b, j);
      return call.total(
          call.array(0).type(), rows -> ArrayEdits.sort(rows, row -> nullsLast), call.array(0));
    }
    Closure lambda = call.lambda(1, 2, element, element);
    if (!lambda.type().isIntegral()) {
      throw call.error("the lambda must give an int, but it gives " + lambda.type());
    }
    return call.higherOrder(
        call.array(0).type(),
        List.of(lambda),
        rows -> new LambdaSort(rows.propagateNulls(), lambda).sort(),
        call.array(0));
  }

  static Closure condition(CallSite call, Closure lambda) {
    if (lambda.type() != Primitive.BOOLEAN && lambda.type() != Primitive.VOID) {
      throw call.error("the lambda must give a boolean, but it gives " + lambda.type());
    }
    return lambda.andThen(truth -> call.cast(truth, Primitive.BOOLEAN));
  }

  private static Vector arrays(KernelCall rows, Elements places, Vector elements) {
    return new ArrayVector(rows.type(), rows.size(), places.offsets(), elements, rows.nulls());
  }

  private static int length(KernelCall rows, int row) {
    return rows.end(0, row) - rows.start(0, row);
  }

  private static int[] rowsWhere(int[] rows, IntPredicate test) {
    return Arrays.stream(rows).filter(test).toArray();
  }

  private static Vector elementsAt(KernelCall rows, int[] open, int place) {
    int[] positions = new int[open.length];
    Arrays.setAll(positions, i -> rows.start(0, open[i]) + place);
    return rows.elements(0).select(positions, positions.length);
  }
}
