package dev.segue.expressions.function.nested;

import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.kernel.Closure;
import dev.segue.expressions.kernel.Elements;
import dev.segue.expressions.kernel.KernelCall;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.MapType;
import dev.segue.spi.vector.MapVector;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.VectorBuilder;
import dev.segue.spi.vector.Vectors;
import java.util.Arrays;
import java.util.List;

/** The functions that apply a lambda to a map's entries. */
final class MapLambdas {
  /** Makes a call's result of its maps, their entries, and the lambda's value for each of those. */
  @FunctionalInterface
  private interface Assembly {
    Vector apply(KernelCall rows, MapVector maps, Elements entries, Vector results);
  }

  private MapLambdas() {}

  static KernelNode transformKeys(CallSite call) {
    Closure lambda = ofEntry(call);
    return overEntries(
        call,
        MapBuiltins.typeOf(lambda.type(), call.mapType(0).value()),
        lambda,
        (rows, maps, entries, keys) ->
            MapBuiltins.checked(rows, entries.offsets(), keys, entries.select(maps.values())));
  }

  static KernelNode transformValues(CallSite call) {
    Closure lambda = ofEntry(call);
    return overEntries(
        call,
        new MapType(call.mapType(0).key(), lambda.type()),
        lambda,
        (rows, maps, entries, values) ->
            new MapVector(
                rows.type(),
                rows.size(),
                entries.offsets(),
                entries.select(maps.keys()),
                values,
                rows.nulls()));
  }

  static KernelNode filter(CallSite call) {
    Closure lambda = ArrayLambdas.condition(call, ofEntry(call));
    return overEntries(
        call,
        call.type(0),
        lambda,
        (rows, maps, entries, truths) -> {
          Elements kept = entries.where(truths);
          return new MapVector(
              rows.type(),
              rows.size(),
              kept.offsets(),
              kept.select(maps.keys()),
              kept.select(maps.values()),
              rows.nulls());
        });
  }

  private static Closure ofEntry(CallSite call) {
    MapType type = call.takes(2).mapType(0);
    return call.lambda(1, 2, type.key(), type.value());
  }

  private static KernelNode overEntries(
      CallSite call, DataType type, Closure lambda, Assembly assembly) {
    return call.higherOrder(
        type,
        List.of(lambda),
        rows -> {
          MapVector maps = (MapVector) rows.propagateNulls().argument(0);
          Elements entries = Elements.of(maps);
          return assembly.apply(
              rows,
              maps,
              entries,
              lambda.apply(
                  rows,
                  entries.owners(),
                  entries.select(maps.keys()),
                  entries.select(maps.values())));
        },
        call.argument(0));
  }

  static KernelNode zip(CallSite call) {
    MapType a = call.takes(3).mapType(0);
    MapType b = call.mapType(1);
    DataType key = call.common(a.key(), b.key());
    Closure lambda = call.lambda(2, 3, key, a.value(), b.value());
    return call.higherOrder(
        new MapType(key, lambda.type()),
        List.of(lambda),
        rows -> zip(rows.propagateNulls(), key, lambda),
        call.cast(call.argument(0), new MapType(key, a.value())),
        call.cast(call.argument(1), new MapType(key, b.value())));
  }

  private static Vector zip(KernelCall rows, DataType key, Closure lambda) {
    MapVector[] maps = {(MapVector) rows.argument(0), (MapVector) rows.argument(1)};
    int[][] entries = new int[2][maps[0].keys().size() + maps[1].keys().size()];
    Arrays.fill(entries[0], -1);
    Arrays.fill(entries[1], -1);
    ElementTable numbers = new ElementTable();
    VectorBuilder distinct = VectorBuilder.of(key, rows.size());
    int[] offsets = new int[rows.size() + 1];
    for (int row = 0; row < rows.size(); row++) {
      for (int side = 0; side < 2 && !rows.isNull(row); side++) {
        for (int i = rows.start(side, row); i < rows.end(side, row); i++) {
          int number = numbers.number(row, maps[side].keys(), i);
          if (number == distinct.size()) {
            distinct.appendFrom(maps[side].keys(), i);
          }
          entries[side][number] = i;
        }
      }
      offsets[row + 1] = numbers.size();
    }
    Vector keys = distinct.build();
    Vector values =
        lambda.apply(
            rows,
            new Elements(offsets, Vectors.range(0, keys.size())).owners(),
            keys,
            Elements.pick(maps[0].values(), entries[0], keys.size()),
            Elements.pick(maps[1].values(), entries[1], keys.size()));
    return new MapVector(rows.type(), rows.size(), offsets, keys, values, rows.nulls());
  }
}
