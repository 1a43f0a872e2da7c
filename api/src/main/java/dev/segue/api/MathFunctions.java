// FunctionReferenceTest writes this file from the functions' definitions.
package dev.segue.api;

import static dev.segue.api.Column.call;

import org.jspecify.annotations.Nullable;

/** The part of {@link Functions} for mathematics. */
public abstract sealed class MathFunctions extends TextFunctions permits NumberFunctions {
  MathFunctions() {}

  /** Euler's number. */
  public static Column e() {
    return call("e");
  }

  /** Pi. */
  public static Column pi() {
    return call("pi");
  }

  /** The cube root. */
  public static Column cbrt(Column x) {
    return call("cbrt", x);
  }

  /** SQL's {@code cbrt(x)}. */
  public static Column cbrt(String column) {
    return call("cbrt", Column.named(column));
  }

  /** {@code exp(x) - 1}, also exact near zero. */
  public static Column expm1(Column x) {
    return call("expm1", x);
  }

  /** SQL's {@code expm1(x)}. */
  public static Column expm1(String column) {
    return call("expm1", Column.named(column));
  }

  /** The logarithm, by default the natural one; null unless both are positive. */
  public static Column log(Column x) {
    return call("log", x);
  }

  /** SQL's {@code log([base,] x)}. */
  public static Column log(String column) {
    return call("log", Column.named(column));
  }

  /** SQL's {@code log([base,] x)}. */
  public static Column log(double base, Column x) {
    return call("log", base, x);
  }

  /** SQL's {@code log([base,] x)}. */
  public static Column log(double base, String column) {
    return call("log", base, Column.named(column));
  }

  /** The logarithm to base 2; null unless {@code x} is positive. */
  public static Column log2(Column x) {
    return call("log2", x);
  }

  /** SQL's {@code log2(x)}. */
  public static Column log2(String column) {
    return call("log2", Column.named(column));
  }

  /** {@code ln(1 + x)}, also exact near zero. */
  public static Column log1p(Column x) {
    return call("log1p", x);
  }

  /** SQL's {@code log1p(x)}. */
  public static Column log1p(String column) {
    return call("log1p", Column.named(column));
  }

  /** The nearest whole double; of two, the even one. */
  public static Column rint(Column x) {
    return call("rint", x);
  }

  /** SQL's {@code rint(x)}. */
  public static Column rint(String column) {
    return call("rint", Column.named(column));
  }

  /** The sine of an angle in radians. */
  public static Column sin(Column x) {
    return call("sin", x);
  }

  /** SQL's {@code sin(x)}. */
  public static Column sin(String column) {
    return call("sin", Column.named(column));
  }

  /** The cosine. */
  public static Column cos(Column x) {
    return call("cos", x);
  }

  /** SQL's {@code cos(x)}. */
  public static Column cos(String column) {
    return call("cos", Column.named(column));
  }

  /** The tangent. */
  public static Column tan(Column x) {
    return call("tan", x);
  }

  /** SQL's {@code tan(x)}. */
  public static Column tan(String column) {
    return call("tan", Column.named(column));
  }

  /** The cotangent. */
  public static Column cot(Column x) {
    return call("cot", x);
  }

  /** SQL's {@code cot(x)}. */
  public static Column cot(String column) {
    return call("cot", Column.named(column));
  }

  /** The secant. */
  public static Column sec(Column x) {
    return call("sec", x);
  }

  /** SQL's {@code sec(x)}. */
  public static Column sec(String column) {
    return call("sec", Column.named(column));
  }

  /** The cosecant. */
  public static Column csc(Column x) {
    return call("csc", x);
  }

  /** SQL's {@code csc(x)}. */
  public static Column csc(String column) {
    return call("csc", Column.named(column));
  }

  /** The inverse sine. */
  public static Column asin(Column x) {
    return call("asin", x);
  }

  /** SQL's {@code asin(x)}. */
  public static Column asin(String column) {
    return call("asin", Column.named(column));
  }

  /** The inverse cosine. */
  public static Column acos(Column x) {
    return call("acos", x);
  }

  /** SQL's {@code acos(x)}. */
  public static Column acos(String column) {
    return call("acos", Column.named(column));
  }

  /** The inverse tangent. */
  public static Column atan(Column x) {
    return call("atan", x);
  }

  /** SQL's {@code atan(x)}. */
  public static Column atan(String column) {
    return call("atan", Column.named(column));
  }

  /** The angle of the point at {@code x} and {@code y}. */
  public static Column atan2(Column y, Column x) {
    return call("atan2", y, x);
  }

  /** SQL's {@code atan2(y, x)}. */
  public static Column atan2(Column y, double x) {
    return call("atan2", y, x);
  }

  /** SQL's {@code atan2(y, x)}. */
  public static Column atan2(double y, Column x) {
    return call("atan2", y, x);
  }

  /** SQL's {@code atan2(y, x)}. */
  public static Column atan2(String y, String x) {
    return call("atan2", Column.named(y), Column.named(x));
  }

  /** The point's distance from the origin. */
  public static Column hypot(Column y, Column x) {
    return call("hypot", y, x);
  }

  /** SQL's {@code hypot(y, x)}. */
  public static Column hypot(Column y, double x) {
    return call("hypot", y, x);
  }

  /** SQL's {@code hypot(y, x)}. */
  public static Column hypot(double y, Column x) {
    return call("hypot", y, x);
  }

  /** SQL's {@code hypot(y, x)}. */
  public static Column hypot(String y, String x) {
    return call("hypot", Column.named(y), Column.named(x));
  }

  /** The hyperbolic sine. */
  public static Column sinh(Column x) {
    return call("sinh", x);
  }

  /** SQL's {@code sinh(x)}. */
  public static Column sinh(String column) {
    return call("sinh", Column.named(column));
  }

  /** The hyperbolic cosine. */
  public static Column cosh(Column x) {
    return call("cosh", x);
  }

  /** SQL's {@code cosh(x)}. */
  public static Column cosh(String column) {
    return call("cosh", Column.named(column));
  }

  /** The hyperbolic tangent. */
  public static Column tanh(Column x) {
    return call("tanh", x);
  }

  /** SQL's {@code tanh(x)}. */
  public static Column tanh(String column) {
    return call("tanh", Column.named(column));
  }

  /** The inverse hyperbolic sine. */
  public static Column asinh(Column x) {
    return call("asinh", x);
  }

  /** SQL's {@code asinh(x)}. */
  public static Column asinh(String column) {
    return call("asinh", Column.named(column));
  }

  /** The inverse hyperbolic cosine. */
  public static Column acosh(Column x) {
    return call("acosh", x);
  }

  /** SQL's {@code acosh(x)}. */
  public static Column acosh(String column) {
    return call("acosh", Column.named(column));
  }

  /** The inverse hyperbolic tangent. */
  public static Column atanh(Column x) {
    return call("atanh", x);
  }

  /** SQL's {@code atanh(x)}. */
  public static Column atanh(String column) {
    return call("atanh", Column.named(column));
  }

  /** Radians as degrees. */
  public static Column degrees(Column x) {
    return call("degrees", x);
  }

  /** SQL's {@code degrees(x)}. */
  public static Column degrees(String column) {
    return call("degrees", Column.named(column));
  }

  /** Degrees as radians. */
  public static Column radians(Column x) {
    return call("radians", x);
  }

  /** SQL's {@code radians(x)}. */
  public static Column radians(String column) {
    return call("radians", Column.named(column));
  }

  /** The factorial; null unless {@code n} is from 0 to 20. */
  public static Column factorial(Column n) {
    return call("factorial", n);
  }

  /**
   * Which of some equal buckets a number or an interval falls in, from 1; 0 before them, and {@code
   * count + 1} after.
   */
  public static Column width_bucket(
      Column x, @Nullable Object start, @Nullable Object end, @Nullable Object count) {
    return call("width_bucket", x, start, end, count);
  }
}
