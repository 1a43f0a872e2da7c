package dev.segue.expressions.kernel;

import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.vector.ArrayVector;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.DoubleVector;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.StructVector;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.WideDecimalVector;
import java.math.BigInteger;

/**
 * Values as bytes whose unsigned order is SQL's. It is part of the checkpoint format.
 *
 * <p>A null is the byte 1, and anything else is 2 and its content. Numbers are big-endian with the
 * sign flipped: 8 bytes, or 16 for a wide decimal. Text follows each zero byte with 255, and ends
 * with two zeros. An array ends with one zero.
 */
public final class SortKey {
  private SortKey() {}

  /** Maps a double's bits to a long with the same order, and back. */
  public static long ordered(long bits) {
    return bits ^ (bits >> 63 >>> 1);
  }

  /** Writes a value whose bytes sort in SQL's order, or in its reverse. */
  public static void write(Vector vector, int row, boolean descending, ByteWriter out) {
    int start = out.size();
    write(vector, row, out);
    for (int i = start; descending && i < out.size(); i++) {
      out.array()[i] ^= (byte) 0xff;
    }
  }

  public static void write(Vector vector, int row, ByteWriter out) {
    out.writeByte(vector.isNull(row) ? 1 : 2);
    if (vector.isNull(row)) {
      return;
    }
    if (vector instanceof LongVector longs) {
      writeSigned(longs.values()[row], out);
    } else if (vector instanceof DoubleVector doubles) {
      writeSigned(ordered(Double.doubleToLongBits(doubles.values()[row] + 0.0)), out);
    } else if (vector instanceof BytesVector bytes) {
      writeBytes(bytes.data(), bytes.start(row), bytes.length(row), out);
    } else if (vector instanceof WideDecimalVector decimals) {
      BigInteger unscaled = decimals.values()[row].unscaledValue();
      writeSigned(unscaled.shiftRight(Long.SIZE).longValue(), out);
      out.writeLong(Long.reverseBytes(unscaled.longValue()));
    } else if (vector instanceof ArrayVector array) {
      for (int i = array.offsets()[row]; i < array.offsets()[row + 1]; i++) {
        write(array.elements(), i, out);
      }
      out.writeByte(0);
    } else {
      for (Vector field : ((StructVector) vector).fields()) {
        write(field, row, out);
      }
    }
  }

  private static void writeSigned(long value, ByteWriter out) {
    out.writeLong(Long.reverseBytes(value ^ Long.MIN_VALUE));
  }

  private static void writeBytes(byte[] data, int start, int length, ByteWriter out) {
    for (int i = start; i < start + length; i++) {
      out.writeByte(data[i]);
      if (data[i] == 0) {
        out.writeByte(255);
      }
    }
    out.writeByte(0);
    out.writeByte(0);
  }
}
