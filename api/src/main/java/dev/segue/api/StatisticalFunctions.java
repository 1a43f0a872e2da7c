// FunctionReferenceTest writes this file from the functions' definitions.
package dev.segue.api;

import static dev.segue.api.Column.call;

import org.jspecify.annotations.Nullable;

/** The part of {@link Functions} for the aggregates of statistics. */
public abstract sealed class StatisticalFunctions extends WindowFunctions
    permits AggregateFunctions {
  StatisticalFunctions() {}

  /** The sample standard deviation; null for one value. */
  public static Column stddev(Column x) {
    return call("stddev", x);
  }

  /** SQL's {@code stddev(x)}. */
  public static Column stddev(String column) {
    return call("stddev", Column.named(column));
  }

  /** The same as {@code stddev}. */
  public static Column stddev_samp(Column x) {
    return call("stddev_samp", x);
  }

  /** The same as {@code stddev}. */
  public static Column stddev_samp(String column) {
    return call("stddev_samp", Column.named(column));
  }

  /** The same as {@code stddev}. */
  public static Column std(Column x) {
    return call("std", x);
  }

  /** The same as {@code stddev}. */
  public static Column std(String column) {
    return call("std", Column.named(column));
  }

  /** The population standard deviation. */
  public static Column stddev_pop(Column x) {
    return call("stddev_pop", x);
  }

  /** SQL's {@code stddev_pop(x)}. */
  public static Column stddev_pop(String column) {
    return call("stddev_pop", Column.named(column));
  }

  /** The sample variance; null for one value. */
  public static Column variance(Column x) {
    return call("variance", x);
  }

  /** SQL's {@code variance(x)}. */
  public static Column variance(String column) {
    return call("variance", Column.named(column));
  }

  /** The same as {@code variance}. */
  public static Column var_samp(Column x) {
    return call("var_samp", x);
  }

  /** The same as {@code variance}. */
  public static Column var_samp(String column) {
    return call("var_samp", Column.named(column));
  }

  /** The population variance. */
  public static Column var_pop(Column x) {
    return call("var_pop", x);
  }

  /** SQL's {@code var_pop(x)}. */
  public static Column var_pop(String column) {
    return call("var_pop", Column.named(column));
  }

  /** How lopsided the values are. */
  public static Column skewness(Column x) {
    return call("skewness", x);
  }

  /** SQL's {@code skewness(x)}. */
  public static Column skewness(String column) {
    return call("skewness", Column.named(column));
  }

  /** How heavy their tails are, beyond those of a normal distribution. */
  public static Column kurtosis(Column x) {
    return call("kurtosis", x);
  }

  /** SQL's {@code kurtosis(x)}. */
  public static Column kurtosis(String column) {
    return call("kurtosis", Column.named(column));
  }

  /** Pearson's correlation; null if either value never varies. */
  public static Column corr(Column y, Column x) {
    return call("corr", y, x);
  }

  /** SQL's {@code corr(y, x)}. */
  public static Column corr(String y, String x) {
    return call("corr", Column.named(y), Column.named(x));
  }

  /** The sample covariance. */
  public static Column covar_samp(Column y, Column x) {
    return call("covar_samp", y, x);
  }

  /** SQL's {@code covar_samp(y, x)}. */
  public static Column covar_samp(String y, String x) {
    return call("covar_samp", Column.named(y), Column.named(x));
  }

  /** The population covariance. */
  public static Column covar_pop(Column y, Column x) {
    return call("covar_pop", y, x);
  }

  /** SQL's {@code covar_pop(y, x)}. */
  public static Column covar_pop(String y, String x) {
    return call("covar_pop", Column.named(y), Column.named(x));
  }

  /** The slope of the line of least squares. */
  public static Column regr_slope(Column y, Column x) {
    return call("regr_slope", y, x);
  }

  /** SQL's {@code regr_slope(y, x)}. */
  public static Column regr_slope(String y, String x) {
    return call("regr_slope", Column.named(y), Column.named(x));
  }

  /** SQL's {@code regr_intercept(y, x)}. */
  public static Column regr_intercept(Column y, Column x) {
    return call("regr_intercept", y, x);
  }

  /** SQL's {@code regr_intercept(y, x)}. */
  public static Column regr_intercept(String y, String x) {
    return call("regr_intercept", Column.named(y), Column.named(x));
  }

  /** The share of the variance that it explains. */
  public static Column regr_r2(Column y, Column x) {
    return call("regr_r2", y, x);
  }

  /** SQL's {@code regr_r2(y, x)}. */
  public static Column regr_r2(String y, String x) {
    return call("regr_r2", Column.named(y), Column.named(x));
  }

  /** The sum of the squares of {@code x} less its mean. */
  public static Column regr_sxx(Column y, Column x) {
    return call("regr_sxx", y, x);
  }

  /** SQL's {@code regr_sxx(y, x)}. */
  public static Column regr_sxx(String y, String x) {
    return call("regr_sxx", Column.named(y), Column.named(x));
  }

  /** SQL's {@code regr_syy(y, x)}. */
  public static Column regr_syy(Column y, Column x) {
    return call("regr_syy", y, x);
  }

  /** SQL's {@code regr_syy(y, x)}. */
  public static Column regr_syy(String y, String x) {
    return call("regr_syy", Column.named(y), Column.named(x));
  }

  /** The sum of their products. */
  public static Column regr_sxy(Column y, Column x) {
    return call("regr_sxy", y, x);
  }

  /** SQL's {@code regr_sxy(y, x)}. */
  public static Column regr_sxy(String y, String x) {
    return call("regr_sxy", Column.named(y), Column.named(x));
  }

  /** The number of pairs. */
  public static Column regr_count(Column y, @Nullable Object x) {
    return call("regr_count", y, x);
  }

  /** The mean of {@code x} in the pairs. */
  public static Column regr_avgx(Column y, @Nullable Object x) {
    return call("regr_avgx", y, x);
  }

  /** The mean of {@code y} in the pairs. */
  public static Column regr_avgy(Column y, @Nullable Object x) {
    return call("regr_avgy", y, x);
  }

  /** The middle of some numbers or intervals. It keeps each distinct value. */
  public static Column median(Column x) {
    return call("median", x);
  }

  /** SQL's {@code median(x)}. */
  public static Column median(String column) {
    return call("median", Column.named(column));
  }

  /** SQL's {@code percentile(x, fraction[, frequency])}. */
  public static Column percentile(Column x, @Nullable Object fraction) {
    return call("percentile", x, fraction);
  }

  /** SQL's {@code percentile(x, fraction[, frequency])}. */
  public static Column percentile(Column x, @Nullable Object fraction, @Nullable Object frequency) {
    return call("percentile", x, fraction, frequency);
  }

  /** SQL's {@code approx_percentile(x, fraction[, accuracy])}. */
  public static Column approx_percentile(Column x, @Nullable Object fraction) {
    return call("approx_percentile", x, fraction);
  }

  /** SQL's {@code approx_percentile(x, fraction[, accuracy])}. */
  public static Column approx_percentile(
      Column x, @Nullable Object fraction, @Nullable Object accuracy) {
    return call("approx_percentile", x, fraction, accuracy);
  }

  /** The same as {@code approx_percentile}. */
  public static Column percentile_approx(Column x, @Nullable Object fraction) {
    return call("percentile_approx", x, fraction);
  }

  /** The same as {@code approx_percentile}. */
  public static Column percentile_approx(
      Column x, @Nullable Object fraction, @Nullable Object accuracy) {
    return call("percentile_approx", x, fraction, accuracy);
  }

  /** The most frequent value; of equals, the least, or the first in the order. */
  public static Column mode(Column x) {
    return call("mode", x);
  }

  /** SQL's {@code mode(x[, deterministic]), mode() within group (order by x)}. */
  public static Column mode(Column x, boolean deterministic) {
    return call("mode", x, deterministic);
  }
}
