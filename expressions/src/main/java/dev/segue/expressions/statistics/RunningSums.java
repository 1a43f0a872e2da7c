package dev.segue.expressions.statistics;

import dev.segue.expressions.accumulator.Accumulator;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.DoubleBuilder;
import dev.segue.spi.vector.DoubleVector;
import dev.segue.spi.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A count and some sums of doubles for each group. Its bytes are the count and then, unless that is
 * zero, the sums.
 */
abstract class RunningSums implements Accumulator {
  private final int width;
  private final double[] later;
  private long[] counts = {};

  /** Each group's sums, side by side. */
  double[] sums = {};

  RunningSums(int width) {
    this.width = width;
    later = new double[width];
  }

  /** Adds a row, which the count includes, to the sums at a position. */
  abstract void add(int at, double count, Batch arguments, int row);

  /** Adds the sums of later rows. Neither count is zero. */
  abstract void merge(int at, double count, double[] other, double otherCount);

  abstract @Nullable Double result(int at, double count);

  static double value(Batch arguments, int column, int row) {
    return ((DoubleVector) arguments.column(column)).values()[row];
  }

  @Override
  public final void grow(int capacity) {
    counts = Arrays.copyOf(counts, capacity);
    sums = Arrays.copyOf(sums, width * capacity);
  }

  @Override
  public final void add(Batch arguments, int[] groups) {
    Vector first = arguments.column(0);
    Vector last = arguments.column(arguments.columns().size() - 1);
    for (int row = 0; row < arguments.size(); row++) {
      if (!first.isNull(row) && !last.isNull(row)) {
        add(width * groups[row], (double) ++counts[groups[row]], arguments, row);
      }
    }
  }

  @Override
  public final void write(int group, ByteWriter out) {
    out.writeVarLong(counts[group]);
    for (int i = 0; counts[group] > 0 && i < width; i++) {
      out.writeDouble(sums[width * group + i]);
    }
  }

  @Override
  public final void merge(int group, ByteReader in) {
    long more = in.readVarLong();
    if (more == 0) {
      return;
    }
    for (int i = 0; i < width; i++) {
      later[i] = in.readDouble();
    }
    if (counts[group] == 0) {
      System.arraycopy(later, 0, sums, width * group, width);
    } else {
      merge(width * group, (double) counts[group], later, (double) more);
    }
    counts[group] += more;
  }

  @Override
  public final Vector finish(int[] groups, int count) {
    DoubleBuilder results = new DoubleBuilder(Primitive.DOUBLE, count);
    for (int i = 0; i < count; i++) {
      results.appendValue(
          counts[groups[i]] == 0 ? null : result(width * groups[i], (double) counts[groups[i]]));
    }
    return results.build();
  }
}
