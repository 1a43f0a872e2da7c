package dev.segue.expressions.function.nested;

import static dev.segue.expressions.function.FunctionDefinition.define;

import dev.segue.expressions.function.FunctionDefinition;
import java.util.List;

/** Functions that apply a lambda to the parts of arrays and maps. It may use the row's columns. */
public final class LambdaBuiltins {
  private static final String ONE_OR_TWO =
      "Column array, UnaryOperator<Column> lambda; Column array, BinaryOperator<Column> lambda";
  private static final String OF_ELEMENT = "Column array, UnaryOperator<Column> lambda";
  private static final String OF_ENTRY = "Column map, BinaryOperator<Column> lambda";

  public static final List<FunctionDefinition> ALL =
      List.of(
          define(
                  "transform",
                  "transform(array, x -> y), transform(array, (x, i) -> y)",
                  "Each element changed. `i` counts from 0.",
                  "transform(array(10, 20), (x, i) -> x + i)",
                  "[10, 21]",
                  ArrayLambdas::transform)
              .inJava(ONE_OR_TWO),
          define(
                  "filter",
                  "filter(array, x -> condition), filter(array, (x, i) -> condition)",
                  "The elements for which it is true.",
                  "filter(array(1, 2, 3), x -> x % 2 = 1)",
                  "[1, 3]",
                  ArrayLambdas::filter)
              .inJava(ONE_OR_TWO),
          define(
                  "exists",
                  "exists(array, x -> condition)",
                  "Whether it is true for any; null if only a null might be.",
                  "exists(array(1, 2), x -> x > 1)",
                  "true",
                  call -> ArrayLambdas.quantify(call, true))
              .inJava(OF_ELEMENT),
          define(
                  "forall",
                  "forall(array, x -> condition)",
                  "Whether it is true for all.",
                  "forall(array(1, 2), x -> x > 1)",
                  "false",
                  call -> ArrayLambdas.quantify(call, false))
              .inJava(OF_ELEMENT),
          define(
                  "aggregate reduce",
                  "aggregate(array, start, (total, x) -> total[, total -> result])",
                  "Folds the elements into one value, which keeps the type of `start`.",
                  "aggregate(array(1, 2, 3), 0, (total, x) -> total + x)",
                  "6",
                  ArrayLambdas::fold)
              .inJava(
                  "Column array, Object start, BinaryOperator<Column> merge; Column array, Object start, BinaryOperator<Column> merge, UnaryOperator<Column> finish"),
          define(
                  "array_sort",
                  "array_sort(array[, (a, b) -> order])",
                  "Sorts, with nulls last; or by a lambda that is negative if `a` comes first, and positive if `b` does.",
                  "array_sort(array(1, 3, 2), (a, b) -> b - a)",
                  "[3, 2, 1]",
                  ArrayLambdas::sort)
              .inJava("Column array; Column array, BinaryOperator<Column> order"),
          define(
                  "zip_with",
                  "zip_with(a, b, (x, y) -> z)",
                  "Combines two arrays place by place. Nulls lengthen the shorter.",
                  "zip_with(array(1, 2), array(10), (x, y) -> x + y)",
                  "[11, null]",
                  ArrayLambdas::zip)
              .inJava("Column a, Column b, BinaryOperator<Column> lambda"),
          define(
                  "transform_keys",
                  "transform_keys(map, (k, v) -> key)",
                  "Each key changed.",
                  "transform_keys(map('a', 1), (k, v) -> upper(k))",
                  "{A -> 1}",
                  MapLambdas::transformKeys)
              .inJava(OF_ENTRY),
          define(
                  "transform_values",
                  "transform_values(map, (k, v) -> value)",
                  "Each value changed.",
                  "transform_values(map('a', 1), (k, v) -> v + 1)",
                  "{a -> 2}",
                  MapLambdas::transformValues)
              .inJava(OF_ENTRY),
          define(
                  "map_filter",
                  "map_filter(map, (k, v) -> condition)",
                  "The entries for which it is true.",
                  "map_filter(map('a', 1, 'b', 2), (k, v) -> v > 1)",
                  "{b -> 2}",
                  MapLambdas::filter)
              .inJava(OF_ENTRY),
          define(
                  "map_zip_with",
                  "map_zip_with(a, b, (k, x, y) -> z)",
                  "Combines two maps key by key. A missing value is null.",
                  "map_zip_with(map('a', 1), map('b', 2), (k, x, y) -> nvl(x, y))",
                  "{a -> 1, b -> 2}",
                  MapLambdas::zip)
              .inJava("Column a, Column b, TernaryOperator<Column> lambda"));

  private LambdaBuiltins() {}
}
