package dev.segue.expressions.statistics;

import dev.segue.expressions.accumulator.AggregateFunction;
import dev.segue.expressions.accumulator.AggregateSite;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.DoubleBuilder;
import dev.segue.spi.vector.DoubleVector;
import dev.segue.spi.vector.LongBuilder;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.VectorBuilder;
import java.util.Arrays;
import java.util.List;

/** Exact percentiles, from the {@link Frequencies} of doubles or intervals. */
record Percentiles(Fractions fractions, Method method) implements Frequencies.Summary {
  enum Method {
    INTERPOLATED,
    NEAREST_RANK
  }

  static AggregateFunction.Choice median(AggregateSite call) {
    return new Percentiles(new Fractions(List.of(0.5), false), Method.INTERPOLATED)
        .bind(call.takes(1, 1), false);
  }

  static AggregateFunction.Choice percentile(AggregateSite call) {
    Fractions fractions = Fractions.take(call.takes(2, 3), 1);
    if (call.size() == 2) {
      call.convert(1, Primitive.BIGINT);
      Expression frequency = call.argument(1);
      // As part of the argument, the check fails its row before any state has changed.
      Expression checked =
          new Expression.Call(
              "if",
              new Expression.Call("<", frequency, new Expression.Literal(Primitive.INT, 0)),
              new Expression.Call(
                  "raise_error",
                  new Expression.Literal(
                      Primitive.STRING, "a percentile's frequency cannot be negative")),
              frequency);
      call.replaceArguments(List.of(call.argument(0), checked));
    }
    return new Percentiles(fractions, Method.INTERPOLATED).bind(call, false);
  }

  static AggregateFunction.Choice withinGroup(AggregateSite call, Method method) {
    Fractions fractions = Fractions.take(call.takes(1, 1), 0);
    return new Percentiles(fractions, method)
        .bind(call, Frequencies.orderedValue(call).descending());
  }

  private AggregateFunction.Choice bind(AggregateSite call, boolean descending) {
    if (!(call.type(0) instanceof IntervalType)) {
      call.convert(0, Primitive.DOUBLE);
    }
    DataType value = call.type(0);
    DataType result =
        fractions.typeOf(value instanceof IntervalType interval ? interval.withAllFields() : value);
    return new AggregateFunction.Choice(
        result, () -> new Frequencies(value, descending, result, this));
  }

  @Override
  public void append(Vector values, long[] counts, VectorBuilder into) {
    long[] ranks = counts.clone();
    for (int i = 1; i < ranks.length; i++) {
      ranks[i] += ranks[i - 1];
    }
    fractions.append(
        into,
        (builder, fraction) -> {
          double percentile = at(values, ranks, fraction);
          if (builder instanceof LongBuilder intervals) {
            intervals.append((long) percentile);
          } else {
            ((DoubleBuilder) builder).append(percentile);
          }
        });
  }

  private double at(Vector values, long[] ranks, double fraction) {
    long total = ranks[ranks.length - 1];
    if (method == Method.NEAREST_RANK) {
      return withRank(values, ranks, Math.ceil(total * fraction));
    }
    double position = (total - 1) * fraction;
    double lower = withRank(values, ranks, Math.floor(position) + 1);
    double higher = withRank(values, ranks, Math.ceil(position) + 1);
    return lower == higher
        ? lower
        : (Math.ceil(position) - position) * lower + (position - Math.floor(position)) * higher;
  }

  private static double withRank(Vector values, long[] ranks, double rank) {
    int found = Arrays.binarySearch(ranks, (long) rank);
    int index = Math.min(ranks.length - 1, found < 0 ? -1 - found : found);
    return values instanceof LongVector longs
        ? (double) longs.values()[index]
        : ((DoubleVector) values).values()[index];
  }
}
