// FunctionReferenceTest writes this file from the functions' definitions.
package dev.segue.api;

import static dev.segue.api.Column.call;

import org.jspecify.annotations.Nullable;

/** The part of {@link Functions} for numbers, bits and random values. */
public abstract sealed class NumberFunctions extends MathFunctions permits CollectionFunctions {
  NumberFunctions() {}

  /** The absolute value. */
  public static Column abs(Column x) {
    return call("abs", x);
  }

  /** {@code -x}. */
  public static Column negative(Column x) {
    return call("negative", x);
  }

  /** The same as {@code negative}. */
  public static Column negate(Column x) {
    return call("negate", x);
  }

  /** {@code +x}. */
  public static Column positive(Column x) {
    return call("positive", x);
  }

  /** Rounds halves away from zero. {@code places} may be negative. */
  public static Column round(Column x) {
    return call("round", x);
  }

  /** SQL's {@code round(x[, places])}. */
  public static Column round(Column x, @Nullable Object places) {
    return call("round", x, places);
  }

  /** Rounds halves to the even neighbour. */
  public static Column bround(Column x) {
    return call("bround", x);
  }

  /** SQL's {@code bround(x[, places])}. */
  public static Column bround(Column x, @Nullable Object places) {
    return call("bround", x, places);
  }

  /** Rounds down, to a bigint or a decimal. */
  public static Column floor(Column x) {
    return call("floor", x);
  }

  /** SQL's {@code floor(x[, places])}. */
  public static Column floor(Column x, @Nullable Object places) {
    return call("floor", x, places);
  }

  /** SQL's {@code floor(x[, places])}. */
  public static Column floor(String column) {
    return call("floor", Column.named(column));
  }

  /** Rounds up, to a bigint or a decimal. */
  public static Column ceil(Column x) {
    return call("ceil", x);
  }

  /** SQL's {@code ceil(x[, places])}. */
  public static Column ceil(Column x, @Nullable Object places) {
    return call("ceil", x, places);
  }

  /** SQL's {@code ceil(x[, places])}. */
  public static Column ceil(String column) {
    return call("ceil", Column.named(column));
  }

  /** The same as {@code ceil}. */
  public static Column ceiling(Column x) {
    return call("ceiling", x);
  }

  /** The same as {@code ceil}. */
  public static Column ceiling(Column x, @Nullable Object places) {
    return call("ceiling", x, places);
  }

  /** The same as {@code ceil}. */
  public static Column ceiling(String column) {
    return call("ceiling", Column.named(column));
  }

  /** The square root; NaN below zero. */
  public static Column sqrt(Column x) {
    return call("sqrt", x);
  }

  /** SQL's {@code sqrt(x)}. */
  public static Column sqrt(String column) {
    return call("sqrt", Column.named(column));
  }

  /** {@code x} to the power {@code y}. */
  public static Column pow(Column x, Column y) {
    return call("pow", x, y);
  }

  /** SQL's {@code pow(x, y)}. */
  public static Column pow(Column x, double y) {
    return call("pow", x, y);
  }

  /** SQL's {@code pow(x, y)}. */
  public static Column pow(double x, Column y) {
    return call("pow", x, y);
  }

  /** SQL's {@code pow(x, y)}. */
  public static Column pow(String x, double y) {
    return call("pow", Column.named(x), y);
  }

  /** SQL's {@code pow(x, y)}. */
  public static Column pow(String x, String y) {
    return call("pow", Column.named(x), Column.named(y));
  }

  /** The same as {@code pow}. */
  public static Column power(Column x, Column y) {
    return call("power", x, y);
  }

  /** The same as {@code pow}. */
  public static Column power(Column x, double y) {
    return call("power", x, y);
  }

  /** The same as {@code pow}. */
  public static Column power(double x, Column y) {
    return call("power", x, y);
  }

  /** The same as {@code pow}. */
  public static Column power(String x, double y) {
    return call("power", Column.named(x), y);
  }

  /** The same as {@code pow}. */
  public static Column power(String x, String y) {
    return call("power", Column.named(x), Column.named(y));
  }

  /** e to the power {@code x}. */
  public static Column exp(Column x) {
    return call("exp", x);
  }

  /** SQL's {@code exp(x)}. */
  public static Column exp(String column) {
    return call("exp", Column.named(column));
  }

  /** The natural logarithm; null unless {@code x} is positive. */
  public static Column ln(Column x) {
    return call("ln", x);
  }

  /** The logarithm to base 10; null unless {@code x} is positive. */
  public static Column log10(Column x) {
    return call("log10", x);
  }

  /** SQL's {@code log10(x)}. */
  public static Column log10(String column) {
    return call("log10", Column.named(column));
  }

  /** -1.0, 0.0 or 1.0. */
  public static Column sign(Column x) {
    return call("sign", x);
  }

  /** SQL's {@code sign(x)}. */
  public static Column sign(String column) {
    return call("sign", Column.named(column));
  }

  /** The same as {@code sign}. */
  public static Column signum(Column x) {
    return call("signum", x);
  }

  /** The same as {@code sign}. */
  public static Column signum(String column) {
    return call("signum", Column.named(column));
  }

  /** The remainder, made positive. */
  public static Column pmod(Column a, @Nullable Object b) {
    return call("pmod", a, b);
  }

  /** {@code a + b}, or null if it overflows. */
  public static Column try_add(Column a, @Nullable Object b) {
    return call("try_add", a, b);
  }

  /** {@code a - b}, or null if it overflows. */
  public static Column try_subtract(Column a, @Nullable Object b) {
    return call("try_subtract", a, b);
  }

  /** {@code a * b}, or null if it overflows. */
  public static Column try_multiply(Column a, @Nullable Object b) {
    return call("try_multiply", a, b);
  }

  /** {@code a / b}, or null if {@code b} is zero. */
  public static Column try_divide(Column a, @Nullable Object b) {
    return call("try_divide", a, b);
  }

  /** {@code a % b}, or null if {@code b} is zero. */
  public static Column try_mod(Column a, @Nullable Object b) {
    return call("try_mod", a, b);
  }

  /** Each bit flipped. */
  public static Column bitwise_not(Column a) {
    return call("bitwise_not", a);
  }

  /** Shifts an int or a bigint left, by {@code n} modulo its width. */
  public static Column shiftleft(Column a, @Nullable Object n) {
    return call("shiftleft", a, n);
  }

  /** Shifts right, keeping the sign. */
  public static Column shiftright(Column a, @Nullable Object n) {
    return call("shiftright", a, n);
  }

  /** Shifts right, filling with zeros. */
  public static Column shiftrightunsigned(Column a, @Nullable Object n) {
    return call("shiftrightunsigned", a, n);
  }

  /** The number of bits that are set in it as a bigint. */
  public static Column bit_count(Column a) {
    return call("bit_count", a);
  }

  /** One bit, counted from 0 at the right. */
  public static Column bit_get(Column a, @Nullable Object position) {
    return call("bit_get", a, position);
  }

  /** The same as {@code bit_get}. */
  public static Column getbit(Column a, @Nullable Object position) {
    return call("getbit", a, position);
  }

  /** A double from 0 up to 1. */
  public static Column rand() {
    return call("rand");
  }

  /** SQL's {@code rand([seed])}. */
  public static Column rand(Column seed) {
    return call("rand", seed);
  }

  /** SQL's {@code rand([seed])}. */
  public static Column rand(long seed) {
    return call("rand", seed);
  }

  /** The same as {@code rand}. */
  public static Column random() {
    return call("random");
  }

  /** The same as {@code rand}. */
  public static Column random(Column seed) {
    return call("random", seed);
  }

  /** The same as {@code rand}. */
  public static Column random(long seed) {
    return call("random", seed);
  }

  /** A double from the standard normal distribution. */
  public static Column randn() {
    return call("randn");
  }

  /** SQL's {@code randn([seed])}. */
  public static Column randn(Column seed) {
    return call("randn", seed);
  }

  /** SQL's {@code randn([seed])}. */
  public static Column randn(long seed) {
    return call("randn", seed);
  }

  /** A number from {@code low} up to {@code high}, of their type. */
  public static Column uniform(Column low, @Nullable Object high) {
    return call("uniform", low, high);
  }

  /** SQL's {@code uniform(low, high[, seed])}. */
  public static Column uniform(Column low, @Nullable Object high, @Nullable Object seed) {
    return call("uniform", low, high, seed);
  }

  /** Letters and digits. */
  public static Column randstr(Column length) {
    return call("randstr", length);
  }

  /** SQL's {@code randstr(length[, seed])}. */
  public static Column randstr(Column length, @Nullable Object seed) {
    return call("randstr", length, seed);
  }

  /** A UUID of version 4. */
  public static Column uuid() {
    return call("uuid");
  }

  /** SQL's {@code uuid([seed])}. */
  public static Column uuid(Column seed) {
    return call("uuid", seed);
  }

  /** The elements in any order. */
  public static Column shuffle(Column array) {
    return call("shuffle", array);
  }

  /** SQL's {@code shuffle(array[, seed])}. */
  public static Column shuffle(Column array, @Nullable Object seed) {
    return call("shuffle", array, seed);
  }
}
