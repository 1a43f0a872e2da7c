// FunctionReferenceTest writes this file from the functions' definitions.
package dev.segue.api;

import static dev.segue.api.Column.call;

import org.jspecify.annotations.Nullable;

/** The part of {@link Functions} for nulls and conditions. */
public abstract sealed class ConditionalFunctions extends CollectionFunctions permits Functions {
  ConditionalFunctions() {}

  /** The opposite. */
  public static Column not(Column a) {
    return call("not", a);
  }

  /** Whether it is null. */
  public static Column isnull(Column a) {
    return call("isnull", a);
  }

  /** Whether it has a value. */
  public static Column isnotnull(Column a) {
    return call("isnotnull", a);
  }

  /** The name of its type. */
  public static Column typeof(Column a) {
    return call("typeof", a);
  }

  /** The first value that is not null. */
  public static Column coalesce(Column... values) {
    return call("coalesce", (Object[]) values);
  }

  /** {@code b} if {@code a} is null, else {@code a}. */
  public static Column nvl(Column a, @Nullable Object b) {
    return call("nvl", a, b);
  }

  /** The same as {@code nvl}. */
  public static Column ifnull(Column a, @Nullable Object b) {
    return call("ifnull", a, b);
  }

  /** Null if they are equal, else {@code a}. */
  public static Column nullif(Column a, @Nullable Object b) {
    return call("nullif", a, b);
  }

  /** {@code b} if {@code a} has a value, else {@code c}. */
  public static Column nvl2(Column a, @Nullable Object b, @Nullable Object c) {
    return call("nvl2", a, b, c);
  }

  /** Null if it is 0, else {@code x}. */
  public static Column nullifzero(Column x) {
    return call("nullifzero", x);
  }

  /** 0 if it is null, else {@code x}. */
  public static Column zeroifnull(Column x) {
    return call("zeroifnull", x);
  }

  /** {@code b} if {@code a} is NaN, else {@code a}. */
  public static Column nanvl(Column a, @Nullable Object b) {
    return call("nanvl", a, b);
  }

  /** {@code a <=> b}. */
  public static Column equal_null(Column a, @Nullable Object b) {
    return call("equal_null", a, b);
  }

  /** Fails its row. */
  public static Column raise_error(Column message) {
    return call("raise_error", message);
  }

  /** Null if it is true, and else fails its row. */
  public static Column assert_true(Column condition) {
    return call("assert_true", condition);
  }

  /** SQL's {@code assert_true(condition[, message])}. */
  public static Column assert_true(Column condition, @Nullable Object message) {
    return call("assert_true", condition, message);
  }

  /** The greatest value that is not null. */
  public static Column greatest(Column... values) {
    return call("greatest", (Object[]) values);
  }

  /** SQL's {@code greatest(a, b, ...)}. */
  public static Column greatest(String column, String... more) {
    return call("greatest", (Object[]) Column.named(column, more));
  }

  /** The least value that is not null. */
  public static Column least(Column... values) {
    return call("least", (Object[]) values);
  }

  /** SQL's {@code least(a, b, ...)}. */
  public static Column least(String column, String... more) {
    return call("least", (Object[]) Column.named(column, more));
  }

  /** Whether it is NaN. False for null. */
  public static Column isnan(Column x) {
    return call("isnan", x);
  }
}
