package dev.segue.formats.parquet.write;

import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.DoubleVector;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.WideDecimalVector;
import java.math.BigDecimal;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;

/** Writes {@code PLAIN} values, for data pages, dictionaries and statistics. */
final class PlainEncoder implements ValueEncoder {
  private final Type physical;
  private final ByteWriter bytes = new ByteWriter(0);

  PlainEncoder(Type physical) {
    this.physical = physical;
  }

  @Override
  public Encoding encoding() {
    return Encoding.PLAIN;
  }

  @Override
  public void add(Vector values) {
    write(physical, values, bytes);
  }

  @Override
  public int bufferedBytes() {
    return bytes.size();
  }

  @Override
  public void writeTo(ByteWriter page) {
    page.write(bytes.array(), 0, bytes.size());
    bytes.resize(0);
  }

  static void write(Type physical, Vector values, ByteWriter out) {
    int count = values.size();
    if (values instanceof LongVector longs && physical == Type.INT64) {
      out.writeLongs(longs.values(), count);
    } else if (values instanceof LongVector longs) {
      for (int i = 0; i < count; i++) {
        out.writeInt((int) longs.values()[i]);
      }
    } else if (values instanceof DoubleVector doubles && physical == Type.DOUBLE) {
      out.writeDoubles(doubles.values(), count);
    } else if (values instanceof DoubleVector doubles) {
      for (int i = 0; i < count; i++) {
        out.writeInt(Float.floatToRawIntBits((float) doubles.values()[i]));
      }
    } else if (values instanceof BytesVector strings) {
      writeStrings(strings, out);
    } else {
      for (int i = 0; i < count; i++) {
        writeDecimal(((WideDecimalVector) values).values()[i], out);
      }
    }
  }

  private static void writeStrings(BytesVector strings, ByteWriter out) {
    byte[] data = strings.data();
    for (int i = 0; i < strings.size(); i++) {
      int length = strings.length(i);
      out.writeInt(length);
      out.write(data, strings.start(i), length);
    }
  }

  private static void writeDecimal(BigDecimal value, ByteWriter out) {
    byte[] unscaled = value.unscaledValue().toByteArray();
    for (int i = unscaled.length; i < StoredSchema.WIDE_DECIMAL_BYTES; i++) {
      out.writeByte(value.signum() < 0 ? -1 : 0);
    }
    out.write(unscaled);
  }
}
