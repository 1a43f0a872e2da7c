package dev.segue.api;

import static dev.segue.api.Column.call;

import dev.segue.spi.expression.Expression;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Makes {@link Column}s, under the names of Spark's {@code functions}: {@code import static
 * dev.segue.api.Functions.*}. Where a method takes an Object, it takes a Column or a constant.
 */
public non-sealed class Functions extends ConditionalFunctions {
  /** For {@code dev.segue.api.sql.functions}. */
  protected Functions() {}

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

  /** Starts a {@code case}, which {@link Column#when} and {@link Column#otherwise} continue. */
  public static Column when(Column condition, @Nullable Object value) {
    return call("case", condition, value);
  }

  /** SQL's {@code if}, whose name Java reserves. */
  public static Column iff(Column condition, @Nullable Object then, @Nullable Object otherwise) {
    return call("if", condition, then, otherwise);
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

  /** JSON text as a struct. */
  public static Column from_json(Column json, Schema schema) {
    return from_json(json, schema.toDDL());
  }

  /** JSON text as a struct, with {@code from_json}'s options. */
  public static Column from_json(Column json, Schema schema, Map<String, String> options) {
    return from_json(json, schema.toDDL(), options);
  }

  /** A line of CSV as a struct, with {@code from_csv}'s options. */
  public static Column from_csv(Column line, Schema schema, Map<String, String> options) {
    return from_csv(line, schema.toDDL(), options);
  }

  /** Text without some characters at its ends. */
  public static Column trim(Column text, Object characters) {
    return call("trim", characters, text);
  }

  /** Text without some characters at its start. */
  public static Column ltrim(Column text, Object characters) {
    return call("ltrim", characters, text);
  }

  /** Text without some characters at its end. */
  public static Column rtrim(Column text, Object characters) {
    return call("rtrim", characters, text);
  }

  /** The number of distinct values. */
  public static Column count_distinct(Column value, Column... more) {
    return distinct(call("count", Column.prepend(value, more)));
  }

  /** The same as {@link #count_distinct}. */
  public static Column countDistinct(Column value, Column... more) {
    return count_distinct(value, more);
  }

  /** The same as {@link #count_distinct}. */
  public static Column countDistinct(String column, String... more) {
    return distinct(call("count", (Object[]) Column.named(column, more)));
  }

  /** The sum of the distinct values. */
  public static Column sum_distinct(Column value) {
    return distinct(sum(value));
  }

  /** The distinct strings, joined. */
  public static Column listagg_distinct(Column value, Object separator) {
    return distinct(listagg(value, separator));
  }

  private static Column distinct(Column aggregate) {
    Expression.Call call = (Expression.Call) aggregate.expression();
    return new Column(new Expression.Call(call.name(), call.arguments(), true, null));
  }
}
