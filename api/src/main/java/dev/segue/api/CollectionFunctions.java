// FunctionReferenceTest writes this file from the functions' definitions.
package dev.segue.api;

import static dev.segue.api.Column.call;

import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The part of {@link Functions} for arrays, maps, structs, lambdas and generators. */
public abstract sealed class CollectionFunctions extends NumberFunctions
    permits ConditionalFunctions {
  CollectionFunctions() {}

  /** A struct with the given names. */
  public static Column named_struct(Column... values) {
    return call("named_struct", (Object[]) values);
  }

  /** An array of the values' common type. */
  public static Column array(Column... values) {
    return call("array", (Object[]) values);
  }

  /** SQL's {@code array(a, ...)}. */
  public static Column array(String column, String... more) {
    return call("array", (Object[]) Column.named(column, more));
  }

  /** A map. Keys must differ, and cannot be null. */
  public static Column map(Column... values) {
    return call("map", (Object[]) values);
  }

  /** The number of elements or entries. */
  public static Column size(Column collection) {
    return call("size", collection);
  }

  /** The same as {@code size}. */
  public static Column cardinality(Column collection) {
    return call("cardinality", collection);
  }

  /** An element from 1, or from the end if negative; a map's value, or null. */
  public static Column element_at(Column collection, @Nullable Object i) {
    return call("element_at", collection, i);
  }

  /** SQL's {@code try_element_at(collection, i)}. */
  public static Column try_element_at(Column collection, @Nullable Object i) {
    return call("try_element_at", collection, i);
  }

  /** An element from 0, or null outside the array. */
  public static Column get(Column array, @Nullable Object i) {
    return call("get", array, i);
  }

  /** Whether an element equals it; null if only a null might. */
  public static Column array_contains(Column array, @Nullable Object value) {
    return call("array_contains", array, value);
  }

  /** Joins the elements. Nulls are left out, unless replaced. */
  public static Column array_join(Column array, @Nullable Object separator) {
    return call("array_join", array, separator);
  }

  /** SQL's {@code array_join(array, separator[, forNull])}. */
  public static Column array_join(
      Column array, @Nullable Object separator, @Nullable Object forNull) {
    return call("array_join", array, separator, forNull);
  }

  /** Sorts, with null as the least value. */
  public static Column sort_array(Column array) {
    return call("sort_array", array);
  }

  /** SQL's {@code sort_array(array[, ascending])}. */
  public static Column sort_array(Column array, boolean ascending) {
    return call("sort_array", array, ascending);
  }

  /** The keys. */
  public static Column map_keys(Column map) {
    return call("map_keys", map);
  }

  /** The values. */
  public static Column map_values(Column map) {
    return call("map_values", map);
  }

  /** The number of elements. */
  public static Column array_size(Column array) {
    return call("array_size", array);
  }

  /** The least element that is not null. */
  public static Column array_min(Column array) {
    return call("array_min", array);
  }

  /** SQL's {@code array_max(array)}. */
  public static Column array_max(Column array) {
    return call("array_max", array);
  }

  /** The place of the first element that equals it, from 1; or 0. */
  public static Column array_position(Column array, @Nullable Object value) {
    return call("array_position", array, value);
  }

  /** Without the elements that equal it. */
  public static Column array_remove(Column array, @Nullable Object value) {
    return call("array_remove", array, value);
  }

  /** Without nulls. */
  public static Column array_compact(Column array) {
    return call("array_compact", array);
  }

  /** Without repeats. */
  public static Column array_distinct(Column array) {
    return call("array_distinct", array);
  }

  /** The distinct elements of either. */
  public static Column array_union(Column a, Column b) {
    return call("array_union", a, b);
  }

  /** SQL's {@code array_intersect(a, b)}. */
  public static Column array_intersect(Column a, Column b) {
    return call("array_intersect", a, b);
  }

  /** SQL's {@code array_except(a, b)}. */
  public static Column array_except(Column a, Column b) {
    return call("array_except", a, b);
  }

  /** Whether they share an element; null if only a null might be one. */
  public static Column arrays_overlap(Column a, Column b) {
    return call("arrays_overlap", a, b);
  }

  /** With a value, even null, at the end. */
  public static Column array_append(Column array, @Nullable Object value) {
    return call("array_append", array, value);
  }

  /** SQL's {@code array_prepend(array, value)}. */
  public static Column array_prepend(Column array, @Nullable Object value) {
    return call("array_prepend", array, value);
  }

  /** SQL's {@code array_insert(array, i, value)}. */
  public static Column array_insert(Column array, @Nullable Object i, @Nullable Object value) {
    return call("array_insert", array, i, value);
  }

  /** A value that many times. */
  public static Column array_repeat(Column value, @Nullable Object count) {
    return call("array_repeat", value, count);
  }

  /** A piece, from 1. A negative start counts from the end. */
  public static Column slice(Column array, @Nullable Object start, @Nullable Object length) {
    return call("slice", array, start, length);
  }

  /** An array, a string or bytes, backwards. */
  public static Column reverse(Column x) {
    return call("reverse", x);
  }

  /** Joins an array of arrays; null if any is null. */
  public static Column flatten(Column arrays) {
    return call("flatten", arrays);
  }

  /** A struct for each place, with the arrays' elements there. */
  public static Column arrays_zip(Column... values) {
    return call("arrays_zip", (Object[]) values);
  }

  /**
   * The whole numbers, dates or timestamps from one to another, by default in steps of 1 or of a
   * day.
   */
  public static Column sequence(Column start, @Nullable Object end) {
    return call("sequence", start, end);
  }

  /** SQL's {@code sequence(start, end[, step])}. */
  public static Column sequence(Column start, @Nullable Object end, @Nullable Object step) {
    return call("sequence", start, end, step);
  }

  /** Whether it has the key. */
  public static Column map_contains_key(Column map, @Nullable Object key) {
    return call("map_contains_key", map, key);
  }

  /** An array of structs, with a {@code key} and a {@code value}. */
  public static Column map_entries(Column map) {
    return call("map_entries", map);
  }

  /** The map of such an array. */
  public static Column map_from_entries(Column entries) {
    return call("map_from_entries", entries);
  }

  /** The map of two arrays of one length. */
  public static Column map_from_arrays(Column keys, @Nullable Object values) {
    return call("map_from_arrays", keys, values);
  }

  /** Joins maps, whose keys must differ. */
  public static Column map_concat(Column... values) {
    return call("map_concat", (Object[]) values);
  }

  /** Splits text by regular expressions, by default {@code ,} and {@code :}. */
  public static Column str_to_map(Column s) {
    return call("str_to_map", s);
  }

  /** SQL's {@code str_to_map(s[, betweenPairs[, withinPairs]])}. */
  public static Column str_to_map(Column s, @Nullable Object betweenPairs) {
    return call("str_to_map", s, betweenPairs);
  }

  /** SQL's {@code str_to_map(s[, betweenPairs[, withinPairs]])}. */
  public static Column str_to_map(
      Column s, @Nullable Object betweenPairs, @Nullable Object withinPairs) {
    return call("str_to_map", s, betweenPairs, withinPairs);
  }

  /** Each element changed. {@code i} counts from 0. */
  public static Column transform(Column array, UnaryOperator<Column> lambda) {
    return call("transform", array, Lambdas.of(lambda));
  }

  /** SQL's {@code transform(array, x -> y), transform(array, (x, i) -> y)}. */
  public static Column transform(Column array, BinaryOperator<Column> lambda) {
    return call("transform", array, Lambdas.of(lambda));
  }

  /** The elements for which it is true. */
  public static Column filter(Column array, UnaryOperator<Column> lambda) {
    return call("filter", array, Lambdas.of(lambda));
  }

  /** SQL's {@code filter(array, x -> condition), filter(array, (x, i) -> condition)}. */
  public static Column filter(Column array, BinaryOperator<Column> lambda) {
    return call("filter", array, Lambdas.of(lambda));
  }

  /** Whether it is true for any; null if only a null might be. */
  public static Column exists(Column array, UnaryOperator<Column> lambda) {
    return call("exists", array, Lambdas.of(lambda));
  }

  /** Whether it is true for all. */
  public static Column forall(Column array, UnaryOperator<Column> lambda) {
    return call("forall", array, Lambdas.of(lambda));
  }

  /** Folds the elements into one value, which keeps the type of {@code start}. */
  public static Column aggregate(
      Column array, @Nullable Object start, BinaryOperator<Column> merge) {
    return call("aggregate", array, start, Lambdas.of(merge));
  }

  /** SQL's {@code aggregate(array, start, (total, x) -> total[, total -> result])}. */
  public static Column aggregate(
      Column array,
      @Nullable Object start,
      BinaryOperator<Column> merge,
      UnaryOperator<Column> finish) {
    return call("aggregate", array, start, Lambdas.of(merge), Lambdas.of(finish));
  }

  /** The same as {@code aggregate}. */
  public static Column reduce(Column array, @Nullable Object start, BinaryOperator<Column> merge) {
    return call("reduce", array, start, Lambdas.of(merge));
  }

  /** The same as {@code aggregate}. */
  public static Column reduce(
      Column array,
      @Nullable Object start,
      BinaryOperator<Column> merge,
      UnaryOperator<Column> finish) {
    return call("reduce", array, start, Lambdas.of(merge), Lambdas.of(finish));
  }

  /**
   * Sorts, with nulls last; or by a lambda that is negative if {@code a} comes first, and positive
   * if {@code b} does.
   */
  public static Column array_sort(Column array) {
    return call("array_sort", array);
  }

  /** SQL's {@code array_sort(array[, (a, b) -> order])}. */
  public static Column array_sort(Column array, BinaryOperator<Column> order) {
    return call("array_sort", array, Lambdas.of(order));
  }

  /** Combines two arrays place by place. Nulls lengthen the shorter. */
  public static Column zip_with(Column a, Column b, BinaryOperator<Column> lambda) {
    return call("zip_with", a, b, Lambdas.of(lambda));
  }

  /** Each key changed. */
  public static Column transform_keys(Column map, BinaryOperator<Column> lambda) {
    return call("transform_keys", map, Lambdas.of(lambda));
  }

  /** Each value changed. */
  public static Column transform_values(Column map, BinaryOperator<Column> lambda) {
    return call("transform_values", map, Lambdas.of(lambda));
  }

  /** The entries for which it is true. */
  public static Column map_filter(Column map, BinaryOperator<Column> lambda) {
    return call("map_filter", map, Lambdas.of(lambda));
  }

  /** Combines two maps key by key. A missing value is null. */
  public static Column map_zip_with(Column a, Column b, TernaryOperator<Column> lambda) {
    return call("map_zip_with", a, b, Lambdas.of(lambda));
  }

  /**
   * In a {@code select}: a row for each element, as {@code col}, or for each entry, as {@code key}
   * and {@code value}. {@code as name} or {@code as (a, b)} gives other names.
   */
  public static Column explode(Column collection) {
    return call("explode", collection);
  }

  /** SQL's {@code posexplode(collection)}. */
  public static Column posexplode(Column collection) {
    return call("posexplode", collection);
  }

  /** A row for each struct of an array, with its fields. */
  public static Column inline(Column structs) {
    return call("inline", structs);
  }

  /** As {@code explode}, with one row of nulls for a collection that is null or empty. */
  public static Column explode_outer(Column collection) {
    return call("explode_outer", collection);
  }

  /** As {@code posexplode}, with one row of nulls for a collection that is null or empty. */
  public static Column posexplode_outer(Column collection) {
    return call("posexplode_outer", collection);
  }

  /** As {@code inline}, with one row of nulls for a collection that is null or empty. */
  public static Column inline_outer(Column collection) {
    return call("inline_outer", collection);
  }

  /** Lays the values out in {@code n} rows, as {@code col0}, {@code col1} and so on. */
  public static Column stack(Column... values) {
    return call("stack", (Object[]) values);
  }

  /**
   * One row, with the text of some of a JSON object's members, as {@code c0}, {@code c1} and so on.
   */
  public static Column json_tuple(Column s, String... names) {
    return call("json_tuple", Column.prepend(s, names));
  }
}
