package dev.segue.expressions.accumulator;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.type.DataType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.ValueCodec;
import dev.segue.spi.vector.Vector;

/**
 * The first or last value. Its bytes are a length, which is zero before any row, and the value as
 * {@link ValueCodec} writes it.
 */
final class EdgeValue implements Accumulator {
  enum Nulls {
    KEEP,
    IGNORE
  }

  private final DataType type;
  private final Direction position;
  private final Nulls nulls;
  private final GroupBytes values = new GroupBytes();
  private final ByteWriter scratch = new ByteWriter(32);

  EdgeValue(DataType type, Direction position, Nulls nulls) {
    this.type = type;
    this.position = position;
    this.nulls = nulls;
  }

  @Override
  public void grow(int capacity) {
    values.grow(capacity);
  }

  @Override
  public void add(Batch arguments, int[] groups) {
    Vector column = arguments.column(0);
    for (int row = 0; row < arguments.size(); row++) {
      if (isOpen(groups[row]) && (nulls == Nulls.KEEP || !column.isNull(row))) {
        scratch.resize(0);
        ValueCodec.write(column, row, scratch);
        values.set(groups[row], scratch.array(), 0, scratch.size());
      }
    }
  }

  private boolean isOpen(int group) {
    return position == Direction.GREATEST || values.length(group) == 0;
  }

  @Override
  public void write(int group, ByteWriter out) {
    values.write(group, out);
  }

  @Override
  public void merge(int group, ByteReader in) {
    int length = in.readVarInt();
    int start = in.skip(length);
    if (length > 0 && isOpen(group)) {
      values.set(group, in.array(), start, length);
    }
  }

  @Override
  public Vector finish(int[] groups, int count) {
    return values.decode(type, groups, count);
  }
}
