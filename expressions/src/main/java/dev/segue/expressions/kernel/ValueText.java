package dev.segue.expressions.kernel;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.text.Intervals;
import dev.segue.spi.text.Numbers;
import dev.segue.spi.text.Timestamps;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.ArrayVector;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.DoubleVector;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.MapVector;
import dev.segue.spi.vector.StructVector;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.WideDecimalVector;

/** Values as a cast to string writes them. */
public final class ValueText {
  private ValueText() {}

  public static String of(Vector vector, int row) {
    ByteWriter out = new ByteWriter(32);
    write(vector, row, out);
    return new String(out.array(), 0, out.size(), UTF_8);
  }

  public static void write(Vector vector, int row, ByteWriter out) {
    if (vector.isNull(row)) {
      write("null", out);
    } else if (vector instanceof LongVector longs) {
      writeLong(vector.type(), longs.values()[row], out);
    } else if (vector instanceof BytesVector bytes) {
      out.write(bytes.data(), bytes.start(row), bytes.length(row));
    } else if (vector instanceof DoubleVector doubles && vector.type() == Primitive.FLOAT) {
      Numbers.formatFloat((float) doubles.values()[row], out);
    } else if (vector instanceof DoubleVector doubles) {
      Numbers.formatDouble(doubles.values()[row], out);
    } else if (vector instanceof WideDecimalVector decimals) {
      write(decimals.values()[row].toPlainString(), out);
    } else if (vector instanceof StructVector struct) {
      out.writeByte('{');
      for (int i = 0; i < struct.fields().size(); i++) {
        write(i == 0 ? "" : ", ", out);
        write(struct.fields().get(i), row, out);
      }
      out.writeByte('}');
    } else {
      writeCollection(vector, row, out);
    }
  }

  public static void write(String text, ByteWriter out) {
    out.write(text.getBytes(UTF_8));
  }

  private static void writeCollection(Vector vector, int row, ByteWriter out) {
    int[] offsets = Elements.offsetsOf(vector);
    out.writeByte(vector instanceof MapVector ? '{' : '[');
    for (int i = offsets[row]; i < offsets[row + 1]; i++) {
      write(i == offsets[row] ? "" : ", ", out);
      if (vector instanceof MapVector map) {
        write(map.keys(), i, out);
        write(" -> ", out);
        write(map.values(), i, out);
      } else {
        write(((ArrayVector) vector).elements(), i, out);
      }
    }
    out.writeByte(vector instanceof MapVector ? '}' : ']');
  }

  private static void writeLong(DataType type, long value, ByteWriter out) {
    if (type instanceof DecimalType decimal) {
      Numbers.formatDecimal(value, decimal.scale(), out);
      return;
    } else if (type instanceof IntervalType interval) {
      write(Intervals.format(interval, value), out);
      return;
    }
    switch ((Primitive) type) {
      case BOOLEAN -> write(value == 0 ? "false" : "true", out);
      case DATE -> Timestamps.formatDate(value, out);
      case TIMESTAMP, TIMESTAMP_NTZ -> Timestamps.format(value, out);

      default -> Numbers.formatLong(value, out);
    }
  }
}
