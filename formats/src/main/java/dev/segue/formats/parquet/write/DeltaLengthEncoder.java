package dev.segue.formats.parquet.write;

import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.Vector;
import org.apache.parquet.format.Encoding;

/** Writes {@code DELTA_LENGTH_BYTE_ARRAY}: all the lengths as deltas, then all the bytes. */
final class DeltaLengthEncoder implements ValueEncoder {
  private final DeltaEncoder lengthEncoder = new DeltaEncoder(Integer.SIZE);
  private final ByteWriter bytes = new ByteWriter(0);
  private long[] lengths = {};

  @Override
  public Encoding encoding() {
    return Encoding.DELTA_LENGTH_BYTE_ARRAY;
  }

  @Override
  public void add(Vector values) {
    BytesVector strings = (BytesVector) values;
    int count = strings.size();
    if (lengths.length < count) {
      lengths = new long[count];
    }
    byte[] data = strings.data();
    for (int i = 0; i < count; i++) {
      int length = strings.length(i);
      lengths[i] = length;
      bytes.write(data, strings.start(i), length);
    }
    lengthEncoder.add(lengths, count);
  }

  @Override
  public int bufferedBytes() {
    return lengthEncoder.bufferedBytes() + bytes.size();
  }

  @Override
  public void writeTo(ByteWriter page) {
    lengthEncoder.writeTo(page);
    page.write(bytes.array(), 0, bytes.size());
    bytes.resize(0);
  }
}
