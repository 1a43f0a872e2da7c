package dev.segue.api;

import static dev.segue.api.Column.call;

import dev.segue.spi.expression.Expression;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Makes {@link Column}s, under the names of Spark's {@code functions}: {@code import static
 * dev.segue.api.Functions.*}. Where a method takes an Object, it takes a Column or a constant.
 */
public final class Functions extends TextFunctions {
  private Functions() {}

  /**
   * A column by name. Dots lead into structs, backticks quote a name that has one, and {@code *} is
   * all columns.
   */
  public static Column col(String name) {
    return Column.named(name);
  }

  /** The same as {@link #col}. */
  public static Column column(String name) {
    return col(name);
  }

  /** A constant. Text is never taken for a reference. */
  public static Column lit(@Nullable Object value) {
    return Column.of(value);
  }

  /** An expression in Spark SQL, in which {@code $name} is a variable. */
  public static Column expr(String sql) {
    return Column.parse(sql);
  }

  /** A reference to a param, an export, a loop variable or {@code batchId}. */
  public static Column variable(String name) {
    String plain = name.startsWith("$") ? name.substring(1) : name;
    return AnalysisException.translating(
        () ->
            new Column(
                new Expression.Variable(Expression.Variable.requireName(plain), null, null)));
  }

  /** A call of a function by name, built in or registered. */
  public static Column call_function(String name, Column... arguments) {
    return call(name.toLowerCase(Locale.ROOT), (Object[]) arguments);
  }

  /** The same as {@link #call_function}. */
  public static Column call_udf(String name, Column... arguments) {
    return call_function(name, arguments);
  }

  /** The same as {@link #call_function}. */
  public static Column callUDF(String name, Column... arguments) {
    return call_function(name, arguments);
  }

  /** A rising order by a column. */
  public static Column asc(String column) {
    return col(column).asc();
  }

  /** A falling order by a column. */
  public static Column desc(String column) {
    return col(column).desc();
  }

  /** Logical not. */
  public static Column not(Column condition) {
    return call("not", condition);
  }

  /** A number with its sign changed. */
  public static Column negate(Column number) {
    return call("-", number);
  }

  /** Starts a {@code case}, which {@link Column#when} and {@link Column#otherwise} continue. */
  public static Column when(Column condition, @Nullable Object value) {
    return call("case", condition, value);
  }

  /** SQL's {@code if}, whose name Java reserves. */
  public static Column iff(Column condition, @Nullable Object then, @Nullable Object otherwise) {
    return call("if", condition, then, otherwise);
  }

  /** The name of a value's type. */
  public static Column typeof(Column value) {
    return call("typeof", value);
  }

  /** The first value that is not null. */
  public static Column coalesce(Column... values) {
    return call("coalesce", (Object[]) values);
  }

  /** Null if a value equals another, and else the value. */
  public static Column nullif(Column value, @Nullable Object other) {
    return call("nullif", value, other);
  }

  /** A value, or another if it is null. */
  public static Column nvl(Column value, @Nullable Object otherwise) {
    return call("nvl", value, otherwise);
  }

  /** The greatest value that is not null. */
  public static Column greatest(Column... values) {
    return call("greatest", (Object[]) values);
  }

  /** The greatest value that is not null. */
  public static Column greatest(String column, String... more) {
    return greatest(Column.named(column, more));
  }

  /** The least value that is not null. */
  public static Column least(Column... values) {
    return call("least", (Object[]) values);
  }

  /** The least value that is not null. */
  public static Column least(String column, String... more) {
    return least(Column.named(column, more));
  }

  /** Whether a number is NaN. */
  public static Column isnan(Column number) {
    return number.isNaN();
  }

  /** Whether a value is null. */
  public static Column isnull(Column value) {
    return value.isNull();
  }

  /** Whether a value is not null. */
  public static Column isnotnull(Column value) {
    return value.isNotNull();
  }

  /** The absolute value. */
  public static Column abs(Column number) {
    return call("abs", number);
  }

  /** A number rounded half up. */
  public static Column round(Column number) {
    return call("round", number);
  }

  /** A number rounded half up to some digits after the point. */
  public static Column round(Column number, Object scale) {
    return call("round", number, scale);
  }

  /** A number rounded half to even. */
  public static Column bround(Column number) {
    return call("bround", number);
  }

  /** A number rounded half to even to some digits after the point. */
  public static Column bround(Column number, Object scale) {
    return call("bround", number, scale);
  }

  /** A number rounded down. */
  public static Column floor(Column number) {
    return call("floor", number);
  }

  /** A number rounded down. */
  public static Column floor(String column) {
    return floor(col(column));
  }

  /** A number rounded up. */
  public static Column ceil(Column number) {
    return call("ceil", number);
  }

  /** A number rounded up. */
  public static Column ceil(String column) {
    return ceil(col(column));
  }

  /** The square root. */
  public static Column sqrt(Column number) {
    return call("sqrt", number);
  }

  /** The square root. */
  public static Column sqrt(String column) {
    return sqrt(col(column));
  }

  /** A number to a power. */
  public static Column pow(Column base, Column exponent) {
    return call("pow", base, exponent);
  }

  /** A number to a power. */
  public static Column pow(Column base, double exponent) {
    return call("pow", base, exponent);
  }

  /** A number to a power. */
  public static Column pow(double base, Column exponent) {
    return call("pow", base, exponent);
  }

  /** Euler's number to a power. */
  public static Column exp(Column exponent) {
    return call("exp", exponent);
  }

  /** The natural logarithm. */
  public static Column ln(Column number) {
    return call("ln", number);
  }

  /** The same as {@link #ln}. */
  public static Column log(Column number) {
    return ln(number);
  }

  /** The logarithm to base 10. */
  public static Column log10(Column number) {
    return call("log10", number);
  }

  /** A number's sign: -1, 0 or 1. */
  public static Column sign(Column number) {
    return call("sign", number);
  }

  /** The same as {@link #sign}. */
  public static Column signum(Column number) {
    return sign(number);
  }

  /** The remainder that is not negative. */
  public static Column pmod(Column dividend, Object divisor) {
    return call("pmod", dividend, divisor);
  }

  /** A sum, or null on overflow. */
  public static Column try_add(Column left, Object right) {
    return call("try_add", left, right);
  }

  /** A difference, or null on overflow. */
  public static Column try_subtract(Column left, Object right) {
    return call("try_subtract", left, right);
  }

  /** A remainder, or null for a divisor of zero. */
  public static Column try_mod(Column dividend, Object divisor) {
    return call("try_mod", dividend, divisor);
  }

  /** A product, or null on overflow. */
  public static Column try_multiply(Column left, Object right) {
    return call("try_multiply", left, right);
  }

  /** A quotient, or null for a divisor of zero. */
  public static Column try_divide(Column dividend, Object divisor) {
    return call("try_divide", dividend, divisor);
  }

  /** A struct whose fields have their columns' names or aliases. */
  public static Column struct(Column... fields) {
    return new Column(
        new Expression.Call(
            "struct", Arrays.stream(fields).map(Column::expression).toArray(Expression[]::new)));
  }

  /** A struct of some columns. */
  public static Column struct(String column, String... more) {
    return struct(Column.named(column, more));
  }

  /** A struct of names and values in turn. */
  public static Column named_struct(Column... namesAndValues) {
    return call("named_struct", (Object[]) namesAndValues);
  }

  /** An array. */
  public static Column array(Column... elements) {
    return call("array", (Object[]) elements);
  }

  /** An array of some columns. */
  public static Column array(String column, String... more) {
    return array(Column.named(column, more));
  }

  /** A map of keys and values in turn. */
  public static Column map(Column... keysAndValues) {
    return call("map", (Object[]) keysAndValues);
  }

  /** The size of an array or a map. */
  public static Column size(Column collection) {
    return call("size", collection);
  }

  /** An array's element, counting from 1, or a map's value. */
  public static Column element_at(Column collection, Object key) {
    return call("element_at", collection, key);
  }

  /** As {@link #element_at}, but null beyond the array. */
  public static Column try_element_at(Column collection, Object key) {
    return call("try_element_at", collection, key);
  }

  /** An array's element, counting from 0, or null beyond the array. */
  public static Column get(Column array, Object index) {
    return call("get", array, index);
  }

  /** Whether an array holds a value. */
  public static Column array_contains(Column array, @Nullable Object value) {
    return call("array_contains", array, value);
  }

  /** The elements that are not null, joined. */
  public static Column array_join(Column array, Object separator) {
    return call("array_join", array, separator);
  }

  /** The elements joined, with some text for each null. */
  public static Column array_join(Column array, Object separator, Object nullText) {
    return call("array_join", array, separator, nullText);
  }

  /** An array in rising order. */
  public static Column sort_array(Column array) {
    return call("sort_array", array);
  }

  /** An array in rising or falling order. */
  public static Column sort_array(Column array, boolean ascending) {
    return call("sort_array", array, ascending);
  }

  /** A map's keys. */
  public static Column map_keys(Column map) {
    return call("map_keys", map);
  }

  /** A map's values. */
  public static Column map_values(Column map) {
    return call("map_values", map);
  }

  /** One row for each element of an array or entry of a map. */
  public static Column explode(Column collection) {
    return call("explode", collection);
  }

  /** As {@link #explode}, with a null for a collection that is null or empty. */
  public static Column explode_outer(Column collection) {
    return call("explode_outer", collection);
  }

  /** JSON text as a value of a schema or type given in DDL. */
  public static Column from_json(Column json, String schema) {
    return call("from_json", json, schema);
  }

  /** JSON text as a value of a schema or type given in DDL. */
  public static Column from_json(Column json, Column schema) {
    return call("from_json", json, schema);
  }

  /** JSON text as a struct. */
  public static Column from_json(Column json, Schema schema) {
    return from_json(json, schema.toDDL());
  }

  /** A struct, array or map as JSON text. */
  public static Column to_json(Column value) {
    return call("to_json", value);
  }

  /** The part of JSON text at a path, such as {@code $.who.name}. */
  public static Column get_json_object(Column json, Object path) {
    return call("get_json_object", json, path);
  }
}
