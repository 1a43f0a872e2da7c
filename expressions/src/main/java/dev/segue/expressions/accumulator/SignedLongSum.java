package dev.segue.expressions.accumulator;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.type.DataType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.LongVector;

/**
 * A {@link LongSum} that takes deletes back. Its bytes are the count, the low 64 bits and the
 * wraps, in zigzag form.
 */
final class SignedLongSum extends LongSum {
  SignedLongSum(Total total, int scale, DataType type) {
    super(total, scale, type);
  }

  @Override
  public void add(Batch arguments, int[] groups) {
    LongVector column = (LongVector) arguments.column(0);
    long[] values = column.values();
    for (int row = 0; row < arguments.size(); row++) {
      if (column.isNull(row)) {
        continue;
      }
      boolean isDelete = arguments.isDelete(row);
      add(groups[row], isDelete ? -1 : 1, isDelete ? -values[row] : values[row]);
      if (isDelete && values[row] == Long.MIN_VALUE) {
        // The least long is its own negation, which is one wrap short.
        addWraps(groups[row], 1);
      }
    }
  }

  @Override
  public void write(int group, ByteWriter out) {
    out.writeZigZag(countOf(group));
    out.writeZigZag(sumOf(group));
    out.writeZigZag(wrapsOf(group));
  }

  @Override
  public void merge(int group, ByteReader in) {
    add(group, in.readZigZag(), in.readZigZag());
    long wraps = in.readZigZag();
    if (wraps != 0) {
      addWraps(group, wraps);
    }
  }
}
