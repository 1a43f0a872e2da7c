package dev.segue.expressions.function.nested;

import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.function.FunctionDescription;
import dev.segue.expressions.function.Generator;
import dev.segue.expressions.function.json.JsonMembers;
import dev.segue.expressions.kernel.Constant;
import dev.segue.expressions.kernel.Elements;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.ArrayVector;
import dev.segue.spi.vector.MapVector;
import dev.segue.spi.vector.StructVector;
import dev.segue.spi.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Functions that give rows. Each is a whole item of a {@code select}, and takes names for its
 * columns with {@code as (a, b)}.
 */
public final class GeneratorBuiltins {
  /** It has a value for each column of each row. */
  private static final int MOST_STACKED = 100_000;

  public static final List<Generator> ALL =
      List.of(
          generator(
              "explode",
              "explode(collection)",
              "In a `select`: a row for each element, as `col`, or for each entry, as `key` and `value`. `as name` or `as (a, b)` gives other names.",
              "explode(array(7, 8)) as n",
              "[{7}, {8}]",
              call -> explode(call, false)),
          generator(
              "posexplode",
              "posexplode(collection)",
              "The same, after `pos`, which counts from 0.",
              "posexplode(map('a', 7))",
              "[{0, a, 7}]",
              call -> explode(call, true)),
          generator(
              "inline",
              "inline(structs)",
              "A row for each struct of an array, with its fields.",
              "inline(array(struct(1, 'a')))",
              "[{1, a}]",
              GeneratorBuiltins::inline),
          outer("explode", call -> explode(call, false)),
          outer("posexplode", call -> explode(call, true)),
          outer("inline", GeneratorBuiltins::inline),
          generator(
              "stack",
              "stack(n, a, ...)",
              "Lays the values out in `n` rows, as `col0`, `col1` and so on.",
              "stack(2, 'a', 1, 'b')",
              "[{a, 1}, {b, null}]",
              GeneratorBuiltins::stack),
          new Generator(
              new FunctionDescription(
                      "json_tuple",
                      "json_tuple(s, name, ...)",
                      "One row, with the text of some of a JSON object's members, as `c0`, `c1` and so on.",
                      "json_tuple('{\"a\": [1]}', 'a', 'b')",
                      "[{[1], null}]")
                  .inJava("Column s, String... names"),
              false,
              call -> NestedConstructors.arrayOf(call, List.of(JsonMembers.tuple(call)))));

  private GeneratorBuiltins() {}

  private static Generator generator(
      String name,
      String signature,
      String summary,
      String example,
      String result,
      Function<CallSite, KernelNode> rows) {
    return new Generator(
        new FunctionDescription(name, signature, summary, example, result), false, rows);
  }

  private static Generator outer(String inner, Function<CallSite, KernelNode> rows) {
    String name = inner + "_outer";
    return new Generator(
        new FunctionDescription(
            name,
            name + "(collection)",
            "As `" + inner + "`, with one row of nulls for a collection that is null or empty.",
            name + "(array(struct(1)))",
            inner.equals("inline") ? "[{1}]" : inner.equals("explode") ? "[{{1}}]" : "[{0, {1}}]"),
        true,
        rows);
  }

  private static KernelNode explode(CallSite call, boolean numbered) {
    List<Field> fields =
        new ArrayList<>(numbered ? List.of(new Field("pos", Primitive.INT)) : List.of());
    if (call.takes(1).type(0) instanceof MapType map) {
      fields.addAll(List.of(new Field("key", map.key()), new Field("value", map.value())));
    } else if (call.type(0) instanceof ArrayType array) {
      fields.add(new Field("col", array.element()));
    } else {
      throw call.misfit(0, "an array or a map");
    }
    StructType type = new StructType(fields);
    return call.total(
        new ArrayType(type),
        rows -> {
          Elements all = Elements.of(rows.argument(0));
          List<Vector> columns = new ArrayList<>(numbered ? List.of(all.indexes()) : List.of());
          columns.addAll(
              rows.argument(0) instanceof MapVector map
                  ? List.of(all.select(map.keys()), all.select(map.values()))
                  : List.of(all.select(rows.elements(0))));
          return new ArrayVector(
              rows.type(),
              rows.size(),
              all.offsets(),
              new StructVector(type, all.positions().length, columns, null),
              rows.nulls());
        },
        call.argument(0));
  }

  private static KernelNode inline(CallSite call) {
    if (!(call.takes(1).elementType(0) instanceof StructType struct) || struct.size() == 0) {
      throw call.misfit(0, "an array of structs");
    }
    return call.argument(0);
  }

  private static KernelNode stack(CallSite call) {
    if (!(call.takes(2, CallSite.ANY_NUMBER).constant(0, Primitive.INT) instanceof Integer height)
        || height < 1
        || height > MOST_STACKED) {
      throw call.error("the number of rows must be from 1 to " + MOST_STACKED);
    }
    int width = (call.size() - 2) / height + 1;
    List<Field> fields = new ArrayList<>();
    List<List<KernelNode>> columns = new ArrayList<>();
    for (int column = 0; column < width; column++) {
      columns.add(
          call.unify(
              IntStream.iterate(1 + column, i -> i + width)
                  .limit(height)
                  .mapToObj(
                      i -> i < call.size() ? call.argument(i) : Constant.of(Primitive.VOID, null))
                  .toList()));
      fields.add(new Field("col" + column, columns.get(column).get(0).type()));
    }
    return NestedConstructors.arrayOf(
        call,
        IntStream.range(0, height)
            .mapToObj(
                row ->
                    NestedConstructors.struct(
                        call, fields, columns.stream().map(column -> column.get(row)).toList()))
            .toList());
  }
}
