package dev.segue.expressions.function.nested;

import static dev.segue.expressions.function.FunctionDefinition.define;
import static dev.segue.expressions.function.FunctionDescription.NONE;

import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.function.FunctionDefinition;
import dev.segue.expressions.function.text.Concatenation;
import dev.segue.expressions.kernel.Comparators;
import dev.segue.expressions.kernel.Constant;
import dev.segue.expressions.kernel.Elements;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.expressions.kernel.ValueOrder;
import dev.segue.spi.expression.Operators;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.ArrayVector;
import dev.segue.spi.vector.MapVector;
import dev.segue.spi.vector.Vector;
import java.util.List;
import java.util.function.Function;

/** Functions that make and read arrays, maps and structs. */
public final class NestedBuiltins {

  public static final List<FunctionDefinition> ALL =
      List.of(
          define(
              Operators.SUBSCRIPT,
              "a[i], a.name",
              "An array's element, from 0; a map's value, or null; a struct's field.",
              "array('a', 'b')[1]",
              "b",
              NestedAccessors::subscript),
          define(
                  "struct",
                  "struct(a [as name], ...)",
                  "A struct whose fields are named after their columns or aliases.",
                  "struct(1 as n, 'a').n",
                  "1",
                  NestedConstructors::struct)
              .inJava(NONE),
          define(
              "named_struct",
              "named_struct(name, value, ...)",
              "A struct with the given names.",
              "named_struct('n', 1, 's', 'a')",
              "{1, a}",
              NestedConstructors::namedStruct),
          define(
                  "array",
                  "array(a, ...)",
                  "An array of the values' common type.",
                  "array(1, 2.5)",
                  "[1.0, 2.5]",
                  NestedConstructors::array)
              .inJava("Column... values; Names"),
          define(
              "map",
              "map(key, value, ...)",
              "A map. Keys must differ, and cannot be null.",
              "map('a', 1, 'b', 2)",
              "{a -> 1, b -> 2}",
              NestedConstructors::map),
          define(
              "size cardinality",
              "size(collection)",
              "The number of elements or entries.",
              "size(array(1, null))",
              "2",
              call -> size(call, call.takes(1).argument(0))),
          define(
              "element_at",
              "element_at(collection, i)",
              "An element from 1, or from the end if negative; a map's value, or null.",
              "element_at(array(1, 2, 3), -1)",
              "3",
              NestedAccessors::elementAt),
          define(
              "try_element_at",
              "try_element_at(collection, i)",
              "The same, or null outside the array.",
              "try_element_at(array(1), 2)",
              "null",
              NestedAccessors::elementAt),
          define(
              "get",
              "get(array, i)",
              "An element from 0, or null outside the array.",
              "get(array(1, 2), 0)",
              "1",
              call -> NestedAccessors.element(call, NestedAccessors.Indexing.FROM_ZERO_OR_NULL)),
          define(
              "array_contains",
              "array_contains(array, value)",
              "Whether an element equals it; null if only a null might.",
              "array_contains(array(1, 2), 2)",
              "true",
              ArraySearches::contains),
          define(
              "array_join",
              "array_join(array, separator[, forNull])",
              "Joins the elements. Nulls are left out, unless replaced.",
              "array_join(array('a', null), '-', '?')",
              "a-?",
              Concatenation::arrayJoin),
          define(
                  "sort_array",
                  "sort_array(array[, ascending])",
                  "Sorts, with null as the least value.",
                  "sort_array(array(2, null, 3), false)",
                  "[3, 2, null]",
                  call -> sort(call.takes(1, 2)))
              .inJava("Column array; Column array, boolean ascending"),
          define(
              "map_keys",
              "map_keys(map)",
              "The keys.",
              "map_keys(map('a', 1))",
              "[a]",
              call -> entries(call.takes(1), MapType::key, MapVector::keys)),
          define(
              "map_values",
              "map_values(map)",
              "The values.",
              "map_values(map('a', 1))",
              "[1]",
              call -> entries(call.takes(1), MapType::value, MapVector::values)));

  private NestedBuiltins() {}

  static KernelNode size(CallSite call, KernelNode collection) {
    if (call.type(0) == Primitive.VOID) {
      return Constant.of(Primitive.INT, null);
    } else if (!(call.type(0) instanceof ArrayType) && !(call.type(0) instanceof MapType)) {
      throw call.misfit(0, "an array or a map");
    }
    return call.total(
        Primitive.INT,
        rows -> {
          int[] offsets = Elements.offsetsOf(rows.argument(0));
          return rows.eachLong(row -> offsets[row + 1] - offsets[row]);
        },
        collection);
  }

  private static KernelNode sort(CallSite call) {
    ValueOrder ascending = Comparators.nullsFirst(call.elementType(0));
    ValueOrder descending = (a, i, b, j) -> ascending.compare(b, j, a, i);
    return call.total(
        call.array(0).type(),
        rows -> ArrayEdits.sort(rows, row -> rows.longs(1)[row] == 0 ? descending : ascending),
        call.array(0),
        call.argumentOr(1, Primitive.BOOLEAN, true));
  }

  private static KernelNode entries(
      CallSite call, Function<MapType, DataType> partType, Function<MapVector, Vector> part) {
    MapType type = call.mapType(0);
    return call.total(
        new ArrayType(partType.apply(type)),
        rows -> {
          MapVector map = (MapVector) rows.argument(0);
          return new ArrayVector(
              rows.type(), rows.size(), map.offsets(), part.apply(map), rows.nulls());
        },
        call.argument(0));
  }
}
