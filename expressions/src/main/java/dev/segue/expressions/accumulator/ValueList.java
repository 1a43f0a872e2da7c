package dev.segue.expressions.accumulator;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.vector.ArrayBuilder;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.ValueCodec;
import dev.segue.spi.vector.Vector;

/**
 * Collects the values that are not null. Its bytes are a length, then each value as {@link
 * ValueCodec} writes it.
 */
final class ValueList implements Accumulator {
  private final ArrayType type;
  private final GroupBytes lists = new GroupBytes();
  private final ByteWriter scratch = new ByteWriter(32);

  ValueList(ArrayType type) {
    this.type = type;
  }

  @Override
  public void grow(int capacity) {
    lists.grow(capacity);
  }

  @Override
  public void add(Batch arguments, int[] groups) {
    Vector column = arguments.column(0);
    for (int row = 0; row < arguments.size(); row++) {
      if (!column.isNull(row)) {
        scratch.resize(0);
        ValueCodec.write(column, row, scratch);
        lists.append(groups[row], scratch.array(), 0, scratch.size());
      }
    }
  }

  @Override
  public void write(int group, ByteWriter out) {
    lists.write(group, out);
  }

  @Override
  public void merge(int group, ByteReader in) {
    int length = in.readVarInt();
    lists.append(group, in.array(), in.skip(length), length);
  }

  @Override
  public Vector finish(int[] groups, int count) {
    ArrayBuilder arrays = new ArrayBuilder(type, count);
    for (int i = 0; i < count; i++) {
      ByteReader in = new ByteReader(lists.array(groups[i]), 0, lists.length(groups[i]));
      while (in.hasMore()) {
        ValueCodec.read(in, arrays.elements());
      }
      arrays.endRow();
    }
    return arrays.build();
  }
}
