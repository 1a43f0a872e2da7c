package dev.segue.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.text.Intervals;
import dev.segue.spi.text.Numbers;
import dev.segue.spi.text.Timestamps;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.DoubleVector;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.WideDecimalVector;
import java.util.Base64;

/** Writes values that are not nested as the text that {@link TextColumn} reads back. */
public final class ScalarText {
  private static final byte[] TRUE = "true".getBytes(UTF_8);
  private static final byte[] FALSE = "false".getBytes(UTF_8);

  private ScalarText() {}

  /** Writes a row that is not null, without quotes or escapes. */
  public static void write(Vector vector, int row, ByteWriter out) {
    if (vector instanceof LongVector longs) {
      writeStored(vector.type(), longs.values()[row], out);
    } else if (vector instanceof DoubleVector doubles) {
      if (vector.type() == Primitive.FLOAT) {
        Numbers.formatFloat((float) doubles.values()[row], out);
      } else {
        Numbers.formatDouble(doubles.values()[row], out);
      }
    } else if (vector instanceof BytesVector bytes) {
      if (vector.type() == Primitive.STRING) {
        out.write(bytes.data(), bytes.start(row), bytes.length(row));
      } else {
        out.write(Base64.getEncoder().encode(bytes.copyBytes(row)));
      }
    } else {
      out.write(((WideDecimalVector) vector).values()[row].toPlainString().getBytes(UTF_8));
    }
  }

  private static void writeStored(DataType type, long value, ByteWriter out) {
    if (type instanceof DecimalType decimal) {
      Numbers.formatDecimal(value, decimal.scale(), out);
      return;
    } else if (type instanceof IntervalType interval) {
      out.write(Intervals.format(interval, value).getBytes(UTF_8));
      return;
    }
    switch ((Primitive) type) {
      case BOOLEAN -> out.write(value != 0 ? TRUE : FALSE);
      case DATE -> Timestamps.formatDate(value, out);
      case TIMESTAMP -> Timestamps.formatIso(value, out);
      case TIMESTAMP_NTZ -> Timestamps.formatLocalIso(value, out);
      default -> Numbers.formatLong(value, out);
    }
  }
}
