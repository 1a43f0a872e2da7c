package dev.segue.expressions.function.nested;

import static dev.segue.expressions.function.FunctionDefinition.define;

import dev.segue.expressions.function.FunctionDefinition;
import dev.segue.expressions.kernel.Constant;
import dev.segue.spi.type.Primitive;
import java.util.List;

/** Functions that search arrays, and make one array of others. */
public final class ArrayBuiltins {
  private static final String TWO = "Column a, Column b";

  public static final List<FunctionDefinition> ALL =
      List.of(
          define(
              "array_size",
              "array_size(array)",
              "The number of elements.",
              "array_size(array())",
              "0",
              call -> NestedBuiltins.size(call, call.takes(1).array(0))),
          define(
              "array_min",
              "array_min(array)",
              "The least element that is not null.",
              "array_min(array(2, null, 1))",
              "1",
              call -> ArraySearches.extreme(call, -1)),
          define(
              "array_max",
              "array_max(array)",
              "The greatest.",
              "array_max(array(2, null, 1))",
              "2",
              call -> ArraySearches.extreme(call, 1)),
          define(
              "array_position",
              "array_position(array, value)",
              "The place of the first element that equals it, from 1; or 0.",
              "array_position(array('a', 'b'), 'b')",
              "2",
              ArraySearches::position),
          define(
              "array_remove",
              "array_remove(array, value)",
              "Without the elements that equal it.",
              "array_remove(array(1, 2, 1), 1)",
              "[2]",
              ArraySearches::remove),
          define(
              "array_compact",
              "array_compact(array)",
              "Without nulls.",
              "array_compact(array(1, null))",
              "[1]",
              ArraySearches::compact),
          define(
              "array_distinct",
              "array_distinct(array)",
              "Without repeats.",
              "array_distinct(array(2, 1, 2))",
              "[2, 1]",
              call -> ArraySearches.union(call.takes(1))),
          define(
                  "array_union",
                  "array_union(a, b)",
                  "The distinct elements of either.",
                  "array_union(array(1, 2), array(2, 3))",
                  "[1, 2, 3]",
                  call -> ArraySearches.union(call.takes(2)))
              .inJava(TWO),
          define(
                  "array_intersect",
                  "array_intersect(a, b)",
                  "Those of both.",
                  "array_intersect(array(1, 2), array(2, 3))",
                  "[2]",
                  call -> ArraySearches.compareWithSecond(call, true))
              .inJava(TWO),
          define(
                  "array_except",
                  "array_except(a, b)",
                  "Those of `a` that `b` lacks.",
                  "array_except(array(1, 2), array(2, 3))",
                  "[1]",
                  call -> ArraySearches.compareWithSecond(call, false))
              .inJava(TWO),
          define(
                  "arrays_overlap",
                  "arrays_overlap(a, b)",
                  "Whether they share an element; null if only a null might be one.",
                  "arrays_overlap(array(1, 2), array(2, 3))",
                  "true",
                  ArraySearches::overlap)
              .inJava(TWO),
          define(
              "array_append",
              "array_append(array, value)",
              "With a value, even null, at the end.",
              "array_append(array(1), 2)",
              "[1, 2]",
              call -> ArrayEdits.insert(call.takes(2), Constant.of(Primitive.INT, -1))),
          define(
              "array_prepend",
              "array_prepend(array, value)",
              "The same, at the start.",
              "array_prepend(array(1), 0)",
              "[0, 1]",
              call -> ArrayEdits.insert(call.takes(2), Constant.of(Primitive.INT, 1))),
          define(
              "array_insert",
              "array_insert(array, i, value)",
              "The same at a place from 1, or from the end if negative. Nulls fill a gap.",
              "array_insert(array(1), 3, 9)",
              "[1, null, 9]",
              call -> ArrayEdits.insert(call, call.takes(3).argument(1, Primitive.INT))),
          define(
              "array_repeat",
              "array_repeat(value, count)",
              "A value that many times.",
              "array_repeat('a', 2)",
              "[a, a]",
              ArrayEdits::repeat),
          define(
              "slice",
              "slice(array, start, length)",
              "A piece, from 1. A negative start counts from the end.",
              "slice(array(1, 2, 3), -2, 5)",
              "[2, 3]",
              ArrayEdits::slice),
          define(
              "reverse",
              "reverse(x)",
              "An array, a string or bytes, backwards.",
              "reverse('año')",
              "oña",
              ArrayEdits::reverse),
          define(
              "flatten",
              "flatten(arrays)",
              "Joins an array of arrays; null if any is null.",
              "flatten(array(array(1), array(2, 3)))",
              "[1, 2, 3]",
              ArrayEdits::flatten),
          define(
              "arrays_zip",
              "arrays_zip(a, ...)",
              "A struct for each place, with the arrays' elements there.",
              "arrays_zip(array(1, 2), array('a'))",
              "[{1, a}, {2, null}]",
              ArrayEdits::zip),
          define(
              "sequence",
              "sequence(start, end[, step])",
              "The whole numbers, dates or timestamps from one to another, by default in steps of 1 or of a day.",
              "sequence(7, 1, -3)",
              "[7, 4, 1]",
              Sequences::bind));

  private ArrayBuiltins() {}
}
