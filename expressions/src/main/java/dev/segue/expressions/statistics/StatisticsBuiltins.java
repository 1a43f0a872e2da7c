package dev.segue.expressions.statistics;

import static dev.segue.expressions.accumulator.AggregateFunction.aggregate;
import static dev.segue.expressions.function.FunctionDescription.NONE;
import static dev.segue.expressions.function.FunctionDescription.OR_BY_NAME;

import dev.segue.expressions.accumulator.Accumulator;
import dev.segue.expressions.accumulator.AggregateBuiltins;
import dev.segue.expressions.accumulator.AggregateFunction;
import dev.segue.expressions.accumulator.AggregateFunction.Choice;
import dev.segue.expressions.accumulator.AggregateSite;
import dev.segue.expressions.accumulator.Total;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.type.Primitive;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** The aggregates of statistics. Those of two values pass over a row in which either is null. */
public final class StatisticsBuiltins {
  private static final String PAIR = "Column y, Column x; Name y, Name x";

  public static final List<AggregateFunction> ALL =
      List.of(
          spread(
              "stddev stddev_samp std",
              "The sample standard deviation; null for one value.",
              "0.577",
              Moments.Result.SAMPLE_DEVIATION),
          spread(
              "stddev_pop",
              "The population standard deviation.",
              "0.471",
              Moments.Result.DEVIATION),
          spread(
              "variance var_samp",
              "The sample variance; null for one value.",
              "0.333",
              Moments.Result.SAMPLE_VARIANCE),
          spread("var_pop", "The population variance.", "0.222", Moments.Result.VARIANCE),
          shape(
              "skewness", "How lopsided the values are.", "-0.707", HigherMoments.Result.SKEWNESS),
          shape(
              "kurtosis",
              "How heavy their tails are, beyond those of a normal distribution.",
              "-1.5",
              HigherMoments.Result.KURTOSIS),
          pair(
              "corr",
              "Pearson's correlation; null if either value never varies.",
              "1.0",
              CoMoments.Result.CORRELATION),
          pair("covar_samp", "The sample covariance.", "0.667", CoMoments.Result.SAMPLE_COVARIANCE),
          pair("covar_pop", "The population covariance.", "0.444", CoMoments.Result.COVARIANCE),
          pair(
              "regr_slope",
              "The slope of the line of least squares.",
              "2.0",
              CoMoments.Result.SLOPE),
          pair("regr_intercept", "Its `y` where `x` is 0.", "1.0", CoMoments.Result.INTERCEPT),
          pair(
              "regr_r2",
              "The share of the variance that it explains.",
              "1.0",
              CoMoments.Result.DETERMINATION),
          pair(
              "regr_sxx",
              "The sum of the squares of `x` less its mean.",
              "0.667",
              CoMoments.Result.X_SQUARES),
          pair("regr_syy", "The same for `y`.", "2.667", CoMoments.Result.Y_SQUARES),
          pair("regr_sxy", "The sum of their products.", "1.333", CoMoments.Result.PRODUCTS),
          aggregate(
              "regr_count",
              "regr_count(y, x)",
              "The number of pairs.",
              "regr_count(nullif(x, 1), x)",
              "2",
              StatisticsBuiltins::countPairs,
              AggregateBuiltins::storedCount),
          aggregate(
              "regr_avgx",
              "regr_avgx(y, x)",
              "The mean of `x` in the pairs.",
              "regr_avgx(nullif(x, 1), x)",
              "2.0",
              call -> meanOfPairs(call, 1),
              Total::stored),
          aggregate(
              "regr_avgy",
              "regr_avgy(y, x)",
              "The mean of `y` in the pairs.",
              "regr_avgy(x, nullif(x, 2))",
              "1.0",
              call -> meanOfPairs(call, 0),
              Total::stored),
          counting(
                  "median",
                  "median(x)",
                  "The middle of some numbers or intervals. It keeps each distinct value.",
                  "median(x)",
                  "2.0",
                  Percentiles::median)
              .inJava(OR_BY_NAME),
          counting(
              "percentile",
              "percentile(x, fraction[, frequency])",
              "The same at a fraction from 0 to 1, or at each of an array of them. Between two values it interpolates.",
              "percentile(x, array(0.25, 1))",
              "[1.5, 2.0]",
              Percentiles::percentile),
          counting(
                  "percentile_cont",
                  "percentile_cont(fraction) within group (order by x)",
                  "The same.",
                  "percentile_cont(0.25) within group (order by x)",
                  "1.5",
                  call -> Percentiles.withinGroup(call, Percentiles.Method.INTERPOLATED))
              .inJava(NONE),
          counting(
                  "percentile_disc",
                  "percentile_disc(fraction) within group (order by x)",
                  "The first value that reaches the fraction.",
                  "percentile_disc(0.25) within group (order by x)",
                  "1.0",
                  call -> Percentiles.withinGroup(call, Percentiles.Method.NEAREST_RANK))
              .inJava(NONE),
          aggregate(
                  "approx_percentile percentile_approx",
                  "approx_percentile(x, fraction[, accuracy])",
                  "The same for numbers, times and intervals, in bounded space. It is exact up to `accuracy` values, 10,000 by default; then its rank errs by about one part in that.",
                  "approx_percentile(x, 0.25)",
                  "1",
                  QuantileSketches::bind,
                  (type, detail) -> QuantileSketches.ofAnything())
              .keepingValues(),
          counting(
                  "mode",
                  "mode(x[, deterministic]), mode() within group (order by x)",
                  "The most frequent value; of equals, the least, or the first in the order.",
                  "mode(k)",
                  "a",
                  Frequencies::mode)
              .inJava("Column x; Column x, boolean deterministic"));

  private StatisticsBuiltins() {}

  private static AggregateFunction spread(
      String names, String summary, String result, Moments.Result wanted) {
    return ofOne(names, summary, result, () -> new Moments(wanted));
  }

  private static AggregateFunction shape(
      String name, String summary, String result, HigherMoments.Result wanted) {
    return ofOne(name, summary, result, () -> new HigherMoments(wanted));
  }

  private static AggregateFunction ofOne(
      String names, String summary, String result, Supplier<Accumulator> factory) {
    String signature = names.split(" ")[0] + "(x)";
    return aggregate(
            names,
            signature,
            summary,
            "round(" + signature + ", 3)",
            result,
            call -> {
              call.takeOnly(Primitive.DOUBLE);
              return new Choice(Primitive.DOUBLE, factory);
            },
            (type, detail) -> factory.get())
        .inJava(OR_BY_NAME);
  }

  private static AggregateFunction pair(
      String name, String summary, String result, CoMoments.Result wanted) {
    return aggregate(
            name,
            name + "(y, x)",
            summary,
            "round(" + name + "(2 * x + 1, x), 3)",
            result,
            call -> {
              call.takeOnly(Primitive.DOUBLE, Primitive.DOUBLE);
              return new Choice(Primitive.DOUBLE, () -> new CoMoments(wanted));
            },
            (type, detail) -> new CoMoments(wanted))
        .inJava(PAIR);
  }

  private static AggregateFunction counting(
      String name,
      String signature,
      String summary,
      String example,
      String result,
      Function<AggregateSite, Choice> binding) {
    return aggregate(
            name,
            signature,
            summary,
            example,
            result,
            binding,
            (type, detail) -> Frequencies.ofAnything())
        .keepingValues();
  }

  private static Choice countPairs(AggregateSite call) {
    call.takeOnly(Primitive.DOUBLE, Primitive.DOUBLE);
    return AggregateBuiltins.count(call);
  }

  private static Choice meanOfPairs(AggregateSite call, int index) {
    call.takes(2, 2).convert(1 - index, Primitive.DOUBLE);
    call.replaceArguments(
        List.of(
            new Expression.Call(
                "case",
                new Expression.Call("isnotnull", call.argument(1 - index)),
                call.argument(index))));
    return Total.MEAN.bind(call);
  }
}
