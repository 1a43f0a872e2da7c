package dev.segue.formats.parquet.write;

import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.DoubleVector;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.WideDecimalVector;
import java.math.BigInteger;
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
      writeDecimals((WideDecimalVector) values, out);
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

  /** Each takes sixteen bytes, with the most significant first. */
  private static void writeDecimals(WideDecimalVector decimals, ByteWriter out) {
    long[] small = decimals.unscaled();
    for (int i = 0; i < decimals.size(); i++) {
      if (small != null) {
        out.writeLong(small[i] >> 63);
        out.writeLong(Long.reverseBytes(small[i]));
      } else {
        BigInteger unscaled = decimals.values()[i].unscaledValue();
        out.writeLong(Long.reverseBytes(unscaled.shiftRight(Long.SIZE).longValue()));
        out.writeLong(Long.reverseBytes(unscaled.longValue()));
      }
    }
  }
}
