package dev.segue.expressions.accumulator;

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
import dev.segue.spi.vector.ValueCodec;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.VectorBuilder;
import java.util.Arrays;

/**
 * The least or greatest of values that are stored as longs or doubles. Its bytes are the value, as
 * {@link ValueCodec} writes it.
 */
final class NumericExtreme implements Accumulator {
  private final DataType type;
  private final boolean floating;

  /** Reverses the order of ranks for the least, so that the greatest rank always wins. */
  private final long flip;

  private long[] ranks = {};
  private boolean[] empty = {};

  NumericExtreme(DataType type, Direction direction) {
    this.type = type;
    floating = type.isFloating();
    flip = direction == Direction.LEAST ? -1 : 0;
  }

  @Override
  public void grow(int capacity) {
    int before = ranks.length;
    ranks = Arrays.copyOf(ranks, capacity);
    empty = Arrays.copyOf(empty, capacity);
    Arrays.fill(ranks, before, capacity, Long.MIN_VALUE);
    Arrays.fill(empty, before, capacity, true);
  }

  @Override
  public void add(Batch arguments, int[] groups) {
    Vector column = arguments.column(0);
    if (column instanceof LongVector longs) {
      for (int row = 0; row < arguments.size(); row++) {
        if (!longs.isNull(row)) {
          offer(groups[row], longs.values()[row]);
        }
      }
    } else {
      double[] values = ((DoubleVector) column).values();
      for (int row = 0; row < arguments.size(); row++) {
        if (!column.isNull(row)) {
          offer(groups[row], SortKey.ordered(Double.doubleToLongBits(values[row])));
        }
      }
    }
  }

  private void offer(int group, long value) {
    ranks[group] = Math.max(ranks[group], value ^ flip);
    empty[group] = false;
  }

  @Override
  public void write(int group, ByteWriter out) {
    out.writeByte(empty[group] ? 0 : 1);
    if (!empty[group] && floating) {
      out.writeLong(SortKey.ordered(ranks[group] ^ flip));
    } else if (!empty[group]) {
      out.writeZigZag(ranks[group] ^ flip);
    }
  }

  @Override
  public void merge(int group, ByteReader in) {
    if (in.readByte() != 0) {
      offer(group, floating ? SortKey.ordered(in.readLong()) : in.readZigZag());
    }
  }

  @Override
  public Vector finish(int[] groups, int count) {
    // A later run may have a narrower type than the one that wrote the state.
    VectorBuilder results = VectorBuilder.of(type.isIntegral() ? Primitive.BIGINT : type, count);
    for (int i = 0; i < count; i++) {
      long value = ranks[groups[i]] ^ flip;
      if (empty[groups[i]]) {
        results.appendNull();
      } else if (results instanceof DoubleBuilder doubles) {
        doubles.append(Double.longBitsToDouble(SortKey.ordered(value)));
      } else {
        ((LongBuilder) results).append(value);
      }
    }
    return Casts.cast(results.build(), type);
  }
}
