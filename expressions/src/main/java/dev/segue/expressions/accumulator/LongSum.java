package dev.segue.expressions.accumulator;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.DoubleBuilder;
import dev.segue.spi.vector.LongBuilder;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.VectorBuilder;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;

/**
 * Sums whole numbers, intervals or compact decimals. It counts each wrap past 64 bits, so only the
 * final result can overflow, however the rows were split.
 *
 * <p>Its bytes are twice the count, plus one if there are wraps; the low 64 bits in zigzag form,
 * unless the count is zero; and the wraps in zigzag form, if any.
 */
sealed class LongSum implements Accumulator permits SignedLongSum {
  private final Total total;
  private final int scale;
  private final DataType type;

  /** Each group's count and sum, side by side to share a cache line. */
  private long[] cells = {};

  /** Reaches only as far as the last group that has wrapped. */
  private long[] wraps = {};

  LongSum(Total total, int scale, DataType type) {
    this.total = total;
    this.scale = scale;
    this.type = type;
  }

  @Override
  public void grow(int capacity) {
    cells = Arrays.copyOf(cells, 2 * capacity);
  }

  @Override
  public void add(Batch arguments, int[] groups) {
    LongVector column = (LongVector) arguments.column(0);
    long[] values = column.values();
    boolean[] nulls = column.nulls();
    for (int row = 0; row < arguments.size(); row++) {
      if (nulls == null || !nulls[row]) {
        add(groups[row], 1, values[row]);
      }
    }
  }

  final void add(int group, long count, long value) {
    long before = cells[2 * group + 1];
    long after = before + value;
    cells[2 * group] += count;
    cells[2 * group + 1] = after;
    if (((before ^ after) & (value ^ after)) < 0) {
      addWraps(group, Long.signum(value));
    }
  }

  final void addWraps(int group, long count) {
    if (group >= wraps.length) {
      wraps = Arrays.copyOf(wraps, cells.length / 2);
    }
    wraps[group] += count;
  }

  final long countOf(int group) {
    return cells[2 * group];
  }

  final long sumOf(int group) {
    return cells[2 * group + 1];
  }

  @Override
  public Accumulator signed() {
    return new SignedLongSum(total, scale, type);
  }

  final long wrapsOf(int group) {
    return group < wraps.length ? wraps[group] : 0;
  }

  @Override
  public void write(int group, ByteWriter out) {
    out.writeVarLong(2 * cells[2 * group] + (wrapsOf(group) == 0 ? 0 : 1));
    if (cells[2 * group] > 0) {
      out.writeZigZag(cells[2 * group + 1]);
    }
    if (wrapsOf(group) != 0) {
      out.writeZigZag(wrapsOf(group));
    }
  }

  @Override
  public void merge(int group, ByteReader in) {
    long head = in.readVarLong();
    if (head > 0) {
      add(group, head / 2, in.readZigZag());
    }
    if (head % 2 == 1) {
      addWraps(group, in.readZigZag());
    }
  }

  @Override
  public Vector finish(int[] groups, int count) {
    VectorBuilder results = VectorBuilder.of(type, count);
    for (int i = 0; i < count; i++) {
      long rows = cells[2 * groups[i]];
      long sum = cells[2 * groups[i] + 1];
      long wrapped = wrapsOf(groups[i]);
      if (rows == 0) {
        results.appendNull();
      } else if (wrapped != 0) {
        total.append(
            new BigDecimal(
                BigInteger.valueOf(wrapped).shiftLeft(Long.SIZE).add(BigInteger.valueOf(sum)),
                scale),
            rows,
            results);
      } else if (type == Primitive.BIGINT) {
        ((LongBuilder) results).append(sum);
      } else if (type == Primitive.DOUBLE) {
        ((DoubleBuilder) results).append(sum / (double) rows);
      } else {
        total.append(BigDecimal.valueOf(sum, scale), rows, results);
      }
    }
    return results.build();
  }
}
