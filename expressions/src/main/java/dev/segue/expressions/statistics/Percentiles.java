package dev.segue.expressions.statistics;

import dev.segue.expressions.accumulator.AggregateFunction;
import dev.segue.expressions.accumulator.AggregateSite;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.DoubleBuilder;
import dev.segue.spi.vector.LongBuilder;
import dev.segue.spi.vector.VectorBuilder;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongToDoubleFunction;

/** Exact percentiles, from the {@link Frequencies} of doubles or intervals. */
record Percentiles(Fractions fractions, Method method) {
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
        result, () -> new RankedFrequencies(value, descending, result, this));
  }

  /** Appends one result, given the value of each rank from 1 to a total. */
  void append(long total, LongToDoubleFunction ranked, VectorBuilder into) {
    DoubleUnaryOperator withRank =
        rank -> ranked.applyAsDouble(Math.max(1, Math.min(total, (long) rank)));
    fractions.append(
        into,
        (builder, fraction) -> {
          double percentile = at(total, withRank, fraction);
          if (builder instanceof LongBuilder intervals) {
            intervals.append((long) percentile);
          } else {
            ((DoubleBuilder) builder).append(percentile);
          }
        });
  }

  private double at(long total, DoubleUnaryOperator withRank, double fraction) {
    if (method == Method.NEAREST_RANK) {
      return withRank.applyAsDouble(Math.ceil(total * fraction));
    }
    double position = (total - 1) * fraction;
    double lower = withRank.applyAsDouble(Math.floor(position) + 1);
    double higher = withRank.applyAsDouble(Math.ceil(position) + 1);
    return lower == higher
        ? lower
        : (Math.ceil(position) - position) * lower + (position - Math.floor(position)) * higher;
  }
}
