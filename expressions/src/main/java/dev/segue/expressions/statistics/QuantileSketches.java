package dev.segue.expressions.statistics;

import dev.segue.expressions.accumulator.Accumulator;
import dev.segue.expressions.accumulator.AggregateFunction;
import dev.segue.expressions.accumulator.AggregateSite;
import dev.segue.expressions.cast.Casts;
import dev.segue.expressions.kernel.SortKey;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.DoubleBuilder;
import dev.segue.spi.vector.DoubleVector;
import dev.segue.spi.vector.LongBuilder;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Values;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.VectorBuilder;
import java.util.Arrays;
import java.util.List;

/**
 * {@code approx_percentile}: a {@link QuantileSketch} for each group, whose bytes are the group's.
 */
final class QuantileSketches implements Accumulator {
  private static final int DEFAULT_ACCURACY = 10_000;

  /** No level of such a sketch fills up. */
  private static final int EXACT = Integer.MAX_VALUE;

  private final DataType stored;
  private final DataType result;
  private final Fractions fractions;
  private final int accuracy;
  private final Snapshots snapshots;
  private QuantileSketch[] sketches = {};

  private QuantileSketches(DataType stored, DataType result, Fractions fractions, int accuracy) {
    this.stored = stored;
    this.result = result;
    this.fractions = fractions;
    this.accuracy = accuracy;
    snapshots = new Snapshots(fractions.typeOf(stored));
  }

  static Accumulator ofAnything() {
    return new QuantileSketches(
        Primitive.VOID, Primitive.VOID, new Fractions(List.of(), false), DEFAULT_ACCURACY);
  }

  static AggregateFunction.Choice bind(AggregateSite call) {
    int accuracy =
        call.takes(2, 3).takeConstant(2, Primitive.INT) instanceof Integer given
            ? given
            : DEFAULT_ACCURACY;
    if (accuracy < 1) {
      throw call.error("the accuracy must be positive");
    }
    Fractions fractions = Fractions.take(call, 1);
    DataType given = call.type(0);
    if (!given.isFloating() && (!Values.isLong(given) || given == Primitive.BOOLEAN)) {
      call.convert(0, Primitive.DOUBLE);
    }
    // A later run may have a narrower type than the one that wrote the state.
    DataType stored = given.isIntegral() ? Primitive.BIGINT : call.type(0);
    DataType result = fractions.typeOf(given.isNumeric() ? given : stored);
    return new AggregateFunction.Choice(
        result, () -> new QuantileSketches(stored, result, fractions, accuracy));
  }

  @Override
  public void grow(int capacity) {
    int before = sketches.length;
    sketches = Arrays.copyOf(sketches, capacity);
    for (int group = before; group < capacity; group++) {
      sketches[group] = new QuantileSketch(accuracy);
    }
  }

  @Override
  public void add(Batch arguments, int[] groups) {
    Vector column = arguments.column(0);
    for (int row = 0; row < arguments.size(); row++) {
      if (!column.isNull(row)) {
        sketches[groups[row]].add(
            column instanceof DoubleVector doubles
                ? SortKey.ordered(Double.doubleToLongBits(doubles.values()[row]))
                : ((LongVector) column).values()[row]);
      }
    }
  }

  @Override
  public void write(int group, ByteWriter out) {
    sketches[group].write(out);
  }

  @Override
  public void merge(int group, ByteReader in) {
    sketches[group].merge(in);
  }

  @Override
  public Accumulator forFrame(boolean bounded) {
    return bounded ? new QuantileSketches(stored, result, fractions, EXACT) : this;
  }

  @Override
  public boolean retracts() {
    return accuracy == EXACT;
  }

  @Override
  public void retract(int group, ByteReader in) {
    sketches[group].retract(in);
  }

  @Override
  public void snapshot(int group, int into, ByteWriter scratch) {
    sketches[group].keepRanked();
    snapshots.put(into, builder -> appendResult(sketches[group], builder));
  }

  @Override
  public Vector finish(int[] groups, int count) {
    VectorBuilder results = VectorBuilder.of(fractions.typeOf(stored), count);
    for (int i = 0; i < count; i++) {
      appendResult(sketches[groups[i]], results);
    }
    return Casts.cast(snapshots.replaceIn(results.build(), groups), result);
  }

  private void appendResult(QuantileSketch sketch, VectorBuilder results) {
    if (sketch.isEmpty()) {
      results.appendNull();
    } else {
      fractions.append(results, (into, fraction) -> append(sketch.quantile(fraction), into));
    }
  }

  private static void append(long value, VectorBuilder into) {
    if (into instanceof DoubleBuilder doubles) {
      doubles.append(Double.longBitsToDouble(SortKey.ordered(value)));
    } else {
      ((LongBuilder) into).append(value);
    }
  }
}
