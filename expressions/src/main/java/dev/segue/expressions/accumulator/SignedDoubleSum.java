package dev.segue.expressions.accumulator;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.DoubleBuilder;
import dev.segue.spi.vector.DoubleVector;
import dev.segue.spi.vector.Vector;
import java.util.Arrays;

/**
 * Sums doubles exactly, so that a value which is taken back leaves no trace. Its bytes are the
 * counts of all values, of NaNs and of each infinity, in zigzag form, and then the sums of the
 * ordinary and of the huge values.
 */
final class SignedDoubleSum implements Accumulator {
  private static final int COUNTS = 4;
  private static final int NANS = 1;
  private static final int POSITIVE = 2;
  private static final int NEGATIVE = 3;

  /** Values from here on are summed apart and scaled down, so that no partial sum overflows. */
  private static final double HUGE = 0x1p900;

  private static final double SCALE = 0x1p200;

  private final Total total;
  private final ExactSums ordinary = new ExactSums();
  private final ExactSums huge = new ExactSums();
  private long[] counts = {};

  SignedDoubleSum(Total total) {
    this.total = total;
  }

  @Override
  public void grow(int capacity) {
    counts = Arrays.copyOf(counts, COUNTS * capacity);
    ordinary.grow(capacity);
    huge.grow(capacity);
  }

  @Override
  public void add(Batch arguments, int[] groups) {
    DoubleVector column = (DoubleVector) arguments.column(0);
    for (int row = 0; row < arguments.size(); row++) {
      if (!column.isNull(row)) {
        add(groups[row], arguments.isDelete(row) ? -1 : 1, column.values()[row]);
      }
    }
  }

  private void add(int group, int sign, double value) {
    counts[COUNTS * group] += sign;
    if (Math.abs(value) < HUGE) {
      ordinary.add(group, sign * value);
    } else if (Double.isFinite(value)) {
      huge.add(group, sign * value / SCALE);
    } else {
      counts[COUNTS * group + (Double.isNaN(value) ? NANS : value > 0 ? POSITIVE : NEGATIVE)] +=
          sign;
    }
  }

  @Override
  public void write(int group, ByteWriter out) {
    for (int count = 0; count < COUNTS; count++) {
      out.writeZigZag(counts[COUNTS * group + count]);
    }
    ordinary.write(group, out);
    huge.write(group, out);
  }

  @Override
  public void merge(int group, ByteReader in) {
    for (int count = 0; count < COUNTS; count++) {
      counts[COUNTS * group + count] += in.readZigZag();
    }
    ordinary.merge(group, in);
    huge.merge(group, in);
  }

  @Override
  public Vector finish(int[] groups, int count) {
    DoubleBuilder results = new DoubleBuilder(Primitive.DOUBLE, count);
    for (int i = 0; i < count; i++) {
      long rows = counts[COUNTS * groups[i]];
      if (rows == 0) {
        results.appendNull();
      } else {
        results.append(sumOf(groups[i]) / (total.isSum() ? 1 : (double) rows));
      }
    }
    return results.build();
  }

  private double sumOf(int group) {
    return huge.rounded(group) * SCALE
        + ordinary.rounded(group)
        + (counts[COUNTS * group + NANS] > 0 ? Double.NaN : 0)
        + (counts[COUNTS * group + POSITIVE] > 0 ? Double.POSITIVE_INFINITY : 0)
        + (counts[COUNTS * group + NEGATIVE] > 0 ? Double.NEGATIVE_INFINITY : 0);
  }
}
