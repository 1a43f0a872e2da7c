package dev.segue.expressions.function.nested;

import static dev.segue.expressions.function.FunctionDefinition.define;

import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.function.CompiledArgument;
import dev.segue.expressions.function.FunctionDefinition;
import dev.segue.expressions.function.text.PatternBuiltins;
import dev.segue.expressions.function.text.Regex;
import dev.segue.expressions.kernel.Comparators;
import dev.segue.expressions.kernel.Elements;
import dev.segue.expressions.kernel.KernelCall;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.expressions.kernel.ValueText;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.ArrayVector;
import dev.segue.spi.vector.BytesBuilder;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.MapBuilder;
import dev.segue.spi.vector.MapVector;
import dev.segue.spi.vector.StructVector;
import dev.segue.spi.vector.Vector;
import java.util.List;
import java.util.function.ObjIntConsumer;

/** Functions that make maps of other values, and take them apart. */
public final class MapBuiltins {
  private static final DataType STRING = Primitive.STRING;

  public static final List<FunctionDefinition> ALL =
      List.of(
          define(
              "map_contains_key",
              "map_contains_key(map, key)",
              "Whether it has the key.",
              "map_contains_key(map('a', null), 'a')",
              "true",
              call ->
                  NestedAccessors.lookUp(
                      call.takes(2),
                      Primitive.BOOLEAN,
                      (rows, maps, entry) -> rows.eachBoolean(row -> entry.applyAsInt(row) >= 0))),
          define(
              "map_entries",
              "map_entries(map)",
              "An array of structs, with a `key` and a `value`.",
              "map_entries(map('a', 1))",
              "[{a, 1}]",
              call -> entries(call.takes(1))),
          define(
              "map_from_entries",
              "map_from_entries(entries)",
              "The map of such an array.",
              "map_from_entries(array(struct('a', 1)))",
              "{a -> 1}",
              MapBuiltins::fromEntries),
          define(
              "map_from_arrays",
              "map_from_arrays(keys, values)",
              "The map of two arrays of one length.",
              "map_from_arrays(array('a'), array(1))",
              "{a -> 1}",
              MapBuiltins::fromArrays),
          define(
              "map_concat",
              "map_concat(map, ...)",
              "Joins maps, whose keys must differ.",
              "map_concat(map('a', 1), map('b', 2))",
              "{a -> 1, b -> 2}",
              MapBuiltins::concat),
          define(
              "str_to_map",
              "str_to_map(s[, betweenPairs[, withinPairs]])",
              "Splits text by regular expressions, by default `,` and `:`.",
              "str_to_map('a=1&b', '&', '=')",
              "{a -> 1, b -> null}",
              MapBuiltins::fromText));

  private MapBuiltins() {}

  /** The result of a call, once no key is null or a duplicate. */
  static Vector checked(KernelCall rows, int[] offsets, Vector keys, Vector values) {
    ElementTable seen = new ElementTable();
    for (int row = 0; row < rows.size(); row++) {
      for (int i = offsets[row]; !rows.isNull(row) && i < offsets[row + 1]; i++) {
        if (keys.isNull(i)) {
          rows.fail(row, "a map's key cannot be null");
        } else if (!seen.add(row, keys, i)) {
          rows.fail(row, "the key `" + ValueText.of(keys, i) + "` is a duplicate");
        }
      }
    }
    return new MapVector(rows.type(), rows.size(), offsets, keys, values, rows.nulls());
  }

  static MapType typeOf(DataType key, DataType value) {
    Comparators.requireOrdered(key);
    return new MapType(key, value);
  }

  /** The entries of a call's first argument. */
  static KernelNode entries(CallSite call) {
    MapType map = call.mapType(0);
    StructType entry =
        new StructType(List.of(new Field("key", map.key()), new Field("value", map.value())));
    return call.total(
        new ArrayType(entry),
        rows -> {
          MapVector maps = (MapVector) rows.argument(0);
          return new ArrayVector(
              rows.type(),
              rows.size(),
              maps.offsets(),
              new StructVector(
                  entry, maps.keys().size(), List.of(maps.keys(), maps.values()), null),
              rows.nulls());
        },
        call.argument(0));
  }

  private static KernelNode fromEntries(CallSite call) {
    if (!(call.takes(1).elementType(0) instanceof StructType entry) || entry.size() != 2) {
      throw call.misfit(0, "an array of structs with two fields");
    }
    return call.partial(
        typeOf(entry.type(0), entry.type(1)),
        rows -> {
          ArrayEdits.nullWhereAnyElementIs(rows);
          Elements kept = Elements.of(rows.masked(rows.argument(0)));
          List<Vector> fields = ((StructVector) kept.select(rows.elements(0))).fields();
          return checked(rows, kept.offsets(), fields.get(0), fields.get(1));
        },
        call.argument(0));
  }

  private static KernelNode fromArrays(CallSite call) {
    return call.partial(
        typeOf(call.takes(2).elementType(0), call.elementType(1)),
        rows -> {
          for (int row = 0; row < rows.size(); row++) {
            if (rows.end(0, row) - rows.start(0, row) != rows.end(1, row) - rows.start(1, row)) {
              rows.fail(row, "there must be as many keys as values");
            }
          }
          Elements places = ArrayEdits.placesOfLongest(rows);
          return checked(
              rows,
              places.offsets(),
              ArrayEdits.padded(rows, 0, places),
              ArrayEdits.padded(rows, 1, places));
        },
        call.array(0),
        call.array(1));
  }

  private static KernelNode concat(CallSite call) {
    List<KernelNode> maps = call.unify(call.takes(1, CallSite.ANY_NUMBER).arguments());
    if (!(maps.get(0).type() instanceof MapType type)) {
      throw call.misfit(0, "a map");
    }
    return call.partial(
        type,
        rows ->
            eachMap(
                rows,
                (out, row) -> {
                  for (Vector argument : rows.arguments()) {
                    MapVector map = (MapVector) argument;
                    for (int i = map.offsets()[row]; i < map.offsets()[row + 1]; i++) {
                      out.keys().appendFrom(map.keys(), i);
                      out.values().appendFrom(map.values(), i);
                    }
                  }
                }),
        maps.toArray(new KernelNode[0]));
  }

  private static KernelNode fromText(CallSite call) {
    KernelNode pairs =
        PatternBuiltins.split(
            call, call.takes(1, 3).argument(0, STRING), call.argumentOr(1, STRING, ","));
    KernelNode separator = call.argumentOr(2, STRING, ":");
    CompiledArgument<Regex> regex = new CompiledArgument<>(call, separator, Regex::new);
    return call.partial(
        new MapType(STRING, STRING),
        rows ->
            eachMap(
                rows,
                (out, row) -> {
                  BytesBuilder parts = new BytesBuilder(STRING, 2);
                  for (int i = rows.start(0, row); i < rows.end(0, row); i++) {
                    regex
                        .at(rows.bytes(1), row)
                        .split(rows, row, (BytesVector) rows.elements(0), i, 2, parts);
                    if (parts.size() % 2 == 1) {
                      parts.appendNull();
                    }
                  }
                  Vector inTurn = parts.build();
                  for (int i = 0; i < inTurn.size(); i++) {
                    (i % 2 == 0 ? out.keys() : out.values()).appendFrom(inTurn, i);
                  }
                }),
        pairs,
        separator);
  }

  /** Builds maps. The function appends a row's entries. */
  private static Vector eachMap(KernelCall rows, ObjIntConsumer<MapBuilder> function) {
    MapBuilder builder = new MapBuilder((MapType) rows.type(), rows.size());
    for (int row = 0; row < rows.size(); row++) {
      if (!rows.isNull(row)) {
        function.accept(builder, row);
      }
      builder.endRow();
    }
    MapVector maps = (MapVector) builder.build();
    return checked(rows, maps.offsets(), maps.keys(), maps.values());
  }
}
