package dev.segue.expressions.accumulator;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Vector;
import java.util.Arrays;

/** Counts puts, less deletes. Its bytes are the count in zigzag form. */
final class SignedCount implements Accumulator {
  private final boolean countsValues;
  private long[] counts = {};

  SignedCount(boolean countsValues) {
    this.countsValues = countsValues;
  }

  @Override
  public void grow(int capacity) {
    counts = Arrays.copyOf(counts, capacity);
  }

  @Override
  public void add(Batch arguments, int[] groups) {
    for (int row = 0; row < arguments.size(); row++) {
      if (!Count.hasNull(arguments.columns(), row)
          && (countsValues || ((LongVector) arguments.column(0)).values()[row] != 0)) {
        counts[groups[row]] += arguments.isDelete(row) ? -1 : 1;
      }
    }
  }

  @Override
  public void write(int group, ByteWriter out) {
    out.writeZigZag(counts[group]);
  }

  @Override
  public void merge(int group, ByteReader in) {
    counts[group] += in.readZigZag();
  }

  @Override
  public Vector finish(int[] groups, int count) {
    return new LongVector(Primitive.BIGINT, counts.length, counts, null).select(groups, count);
  }
}
