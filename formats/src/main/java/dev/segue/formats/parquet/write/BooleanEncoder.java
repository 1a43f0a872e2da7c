package dev.segue.formats.parquet.write;

import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Vector;
import org.apache.parquet.format.Encoding;

/** Writes booleans as {@code PLAIN} does, one bit each. */
final class BooleanEncoder implements ValueEncoder {
  private final ByteWriter bytes = new ByteWriter(0);
  private int partial;
  private int partialBits;

  @Override
  public Encoding encoding() {
    return Encoding.PLAIN;
  }

  @Override
  public void add(Vector values) {
    long[] truths = ((LongVector) values).values();
    for (int i = 0; i < values.size(); i++) {
      partial |= (int) truths[i] << partialBits;
      if (++partialBits == Byte.SIZE) {
        endByte();
      }
    }
  }

  @Override
  public int bufferedBytes() {
    return bytes.size();
  }

  @Override
  public void writeTo(ByteWriter page) {
    if (partialBits > 0) {
      endByte();
    }
    page.write(bytes.array(), 0, bytes.size());
    bytes.resize(0);
  }

  private void endByte() {
    bytes.writeByte(partial);
    partial = 0;
    partialBits = 0;
  }
}
