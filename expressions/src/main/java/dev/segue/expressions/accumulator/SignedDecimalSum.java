package dev.segue.expressions.accumulator;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.type.DataType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.WideDecimalVector;

/**
 * A {@link DecimalSum} that takes deletes back. Its bytes are the count in zigzag form, and the sum
 * even if that is zero.
 */
final class SignedDecimalSum extends DecimalSum {
  SignedDecimalSum(Total total, int scale, DataType type) {
    super(total, scale, type);
  }

  @Override
  public void add(Batch arguments, int[] groups) {
    WideDecimalVector values = (WideDecimalVector) arguments.column(0);
    for (int row = 0; row < arguments.size(); row++) {
      if (!values.isNull(row)) {
        boolean isDelete = arguments.isDelete(row);
        add(
            groups[row],
            isDelete ? -1 : 1,
            isDelete ? values.values()[row].negate() : values.values()[row]);
      }
    }
  }

  @Override
  public void write(int group, ByteWriter out) {
    out.writeZigZag(countOf(group));
    writeSum(group, out);
  }

  @Override
  public void merge(int group, ByteReader in) {
    add(group, in.readZigZag(), readSum(in));
  }
}
