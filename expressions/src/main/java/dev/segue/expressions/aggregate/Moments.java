package dev.segue.expressions.aggregate;

import dev.segue.expressions.AggregateFunction;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.DoubleBuilder;
import dev.segue.spi.vector.DoubleVector;
import dev.segue.spi.vector.Vector;
import java.util.Arrays;

/**
 * Variance and standard deviation, by Welford's method. Its bytes are the count and then, unless
 * that is zero, the mean and the sum of squared distances from it.
 */
final class Moments implements Accumulator {
  private final AggregateFunction function;
  private long[] counts = {};
  private double[] means = {};
  private double[] squares = {};

  Moments(AggregateFunction function) {
    this.function = function;
  }

  @Override
  public void grow(int capacity) {
    counts = Arrays.copyOf(counts, capacity);
    means = Arrays.copyOf(means, capacity);
    squares = Arrays.copyOf(squares, capacity);
  }

  @Override
  public void add(Batch arguments, int[] groups) {
    DoubleVector values = (DoubleVector) arguments.column(0);
    for (int row = 0; row < arguments.size(); row++) {
      if (!values.isNull(row)) {
        int group = groups[row];
        double distance = values.values()[row] - means[group];
        double step = distance / ++counts[group];
        means[group] += step;
        squares[group] += distance * (distance - step);
      }
    }
  }

  @Override
  public void write(int group, ByteWriter out) {
    out.writeVarLong(counts[group]);
    if (counts[group] > 0) {
      out.writeDouble(means[group]);
      out.writeDouble(squares[group]);
    }
  }

  @Override
  public void merge(int group, ByteReader in) {
    long more = in.readVarLong();
    long before = counts[group];
    counts[group] += more;
    if (more > 0 && before == 0) {
      means[group] = in.readDouble();
      squares[group] = in.readDouble();
    } else if (more > 0) {
      double distance = in.readDouble() - means[group];
      double step = distance / counts[group];
      means[group] += step * more;
      squares[group] = squares[group] + in.readDouble() + distance * step * before * more;
    }
  }

  @Override
  public Vector finish(int[] groups, int count) {
    boolean sample = function == AggregateFunction.STDDEV || function == AggregateFunction.VARIANCE;
    boolean root = function == AggregateFunction.STDDEV || function == AggregateFunction.STDDEV_POP;
    DoubleBuilder results = new DoubleBuilder(Primitive.DOUBLE, count);
    for (int i = 0; i < count; i++) {
      long freedom = counts[groups[i]] - (sample ? 1 : 0);
      if (freedom <= 0) {
        results.appendNull();
      } else {
        double variance = squares[groups[i]] / freedom;
        results.append(root ? Math.sqrt(variance) : variance);
      }
    }
    return results.build();
  }
}
