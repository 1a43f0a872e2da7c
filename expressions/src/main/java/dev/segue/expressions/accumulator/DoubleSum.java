package dev.segue.expressions.accumulator;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.DoubleBuilder;
import dev.segue.spi.vector.DoubleVector;
import dev.segue.spi.vector.Vector;
import java.util.Arrays;

/** Sums doubles. Its bytes are the count and then, unless that is zero, the sum. */
final class DoubleSum implements Accumulator {
  private final Total total;

  /** Each group's count and sum, side by side to share a cache line. */
  private double[] cells = {};

  DoubleSum(Total total) {
    this.total = total;
  }

  @Override
  public void grow(int capacity) {
    cells = Arrays.copyOf(cells, 2 * capacity);
  }

  @Override
  public void add(Batch arguments, int[] groups) {
    DoubleVector column = (DoubleVector) arguments.column(0);
    double[] values = column.values();
    boolean[] nulls = column.nulls();
    for (int row = 0; row < arguments.size(); row++) {
      if (nulls == null || !nulls[row]) {
        cells[2 * groups[row]]++;
        cells[2 * groups[row] + 1] += values[row];
      }
    }
  }

  @Override
  public void write(int group, ByteWriter out) {
    out.writeVarLong((long) cells[2 * group]);
    if (cells[2 * group] > 0) {
      out.writeDouble(cells[2 * group + 1]);
    }
  }

  @Override
  public void merge(int group, ByteReader in) {
    long count = in.readVarLong();
    if (count > 0) {
      cells[2 * group] += (double) count;
      cells[2 * group + 1] += in.readDouble();
    }
  }

  @Override
  public Vector finish(int[] groups, int count) {
    DoubleBuilder results = new DoubleBuilder(Primitive.DOUBLE, count);
    for (int i = 0; i < count; i++) {
      double rows = cells[2 * groups[i]];
      if (rows == 0) {
        results.appendNull();
      } else {
        results.append(cells[2 * groups[i] + 1] / (total.isSum() ? 1 : rows));
      }
    }
    return results.build();
  }

  @Override
  public Accumulator signed() {
    return new SignedDoubleSum(total);
  }
}
