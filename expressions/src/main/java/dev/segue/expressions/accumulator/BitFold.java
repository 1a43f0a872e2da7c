package dev.segue.expressions.accumulator;

import dev.segue.expressions.cast.Casts;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.LongBuilder;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.ValueCodec;
import dev.segue.spi.vector.Vector;
import java.util.Arrays;

/**
 * Combines the bits of whole numbers. Its bytes are the result so far, as {@link ValueCodec} writes
 * it.
 */
final class BitFold implements Accumulator {
  enum Operator {
    AND,
    OR,
    XOR
  }

  private final DataType type;
  private final Operator operator;
  private long[] bits = {};
  private boolean[] seen = {};

  BitFold(DataType type, Operator operator) {
    this.type = type;
    this.operator = operator;
  }

  @Override
  public void grow(int capacity) {
    bits = Arrays.copyOf(bits, capacity);
    seen = Arrays.copyOf(seen, capacity);
  }

  @Override
  public void add(Batch arguments, int[] groups) {
    LongVector column = (LongVector) arguments.column(0);
    for (int row = 0; row < arguments.size(); row++) {
      if (!column.isNull(row)) {
        add(groups[row], column.values()[row]);
      }
    }
  }

  private void add(int group, long value) {
    bits[group] =
        switch (operator) {
          case AND -> seen[group] ? bits[group] & value : value;
          case OR -> bits[group] | value;
          case XOR -> bits[group] ^ value;
        };
    seen[group] = true;
  }

  @Override
  public void write(int group, ByteWriter out) {
    if (seen[group]) {
      ValueCodec.writeWhole(bits[group], out);
    } else {
      out.writeByte(0);
    }
  }

  @Override
  public void merge(int group, ByteReader in) {
    if (in.readByte() != 0) {
      add(group, in.readZigZag());
    }
  }

  @Override
  public Vector finish(int[] groups, int count) {
    // A later run may have a narrower type than the one that wrote the state.
    LongBuilder results = new LongBuilder(Primitive.BIGINT, count);
    for (int i = 0; i < count; i++) {
      if (seen[groups[i]]) {
        results.append(bits[groups[i]]);
      } else {
        results.appendNull();
      }
    }
    return Casts.cast(results.build(), type);
  }
}
