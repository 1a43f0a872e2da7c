package dev.segue.spi.vector;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;

/**
 * Values as bytes, for keys and accumulators. It is part of the checkpoint format.
 *
 * <p>A null is the byte 0. Text is its length plus one, then its bytes. An array or map is its size
 * plus one, then its elements. Anything else is the byte 1, then its content. Whole numbers of
 * every width have one form, as have floats and doubles, and decimals of one scale.
 */
public final class ValueCodec {
  private ValueCodec() {}

  /** Writes a value so that it reads back exactly. */
  public static void write(Vector vector, int row, ByteWriter out) {
    write(vector, row, out, -0.0);
  }

  /**
   * Writes a value so that values which SQL groups together, such as both zeros, give equal bytes.
   */
  public static void writeKey(Vector vector, int row, ByteWriter out) {
    write(vector, row, out, 0.0);
  }

  /** Writes a row's key of several columns. */
  public static void writeKey(Vector[] columns, int row, ByteWriter out) {
    for (Vector column : columns) {
      writeKey(column, row, out);
    }
  }

  /** Each row's key, as {@link #writeKey(Vector[], int, ByteWriter)} writes it. */
  public static BytesVector keysOf(List<Vector> key, int rows) {
    Vector[] columns = key.toArray(Vector[]::new);
    ByteWriter encoded = new ByteWriter(8 * rows);
    int[] starts = new int[rows];
    int[] lengths = new int[rows];
    for (int row = 0; row < rows; row++) {
      starts[row] = encoded.size();
      writeKey(columns, row, encoded);
      lengths[row] = encoded.size() - starts[row];
    }
    return new BytesVector(
        Primitive.BINARY, rows, new Slices(encoded.array(), starts, lengths, rows), null, null);
  }

  /** Adding negative zero changes no double; adding zero changes only negative zero. */
  private static void write(Vector vector, int row, ByteWriter out, double zero) {
    if (vector.isNull(row)) {
      out.writeByte(0);
    } else if (vector instanceof BytesVector bytes) {
      int length = bytes.length(row);
      out.writeVarLong(length + 1L);
      out.write(bytes.data(), bytes.start(row), length);
    } else if (vector instanceof LongVector longs) {
      writeWhole(longs.values()[row], out);
    } else if (vector instanceof DoubleVector doubles) {
      out.writeByte(1);
      out.writeLong(Double.doubleToLongBits(doubles.values()[row] + zero));
    } else {
      writeComposite(vector, row, out, zero);
    }
  }

  private static void writeComposite(Vector vector, int row, ByteWriter out, double zero) {
    if (vector instanceof WideDecimalVector decimals) {
      BigInteger unscaled = decimals.values()[row].unscaledValue();
      if (unscaled.bitLength() < Long.SIZE) {
        out.writeByte(1);
        out.writeZigZag(unscaled.longValue());
      } else {
        byte[] digits = unscaled.toByteArray();
        out.writeByte(digits.length);
        out.write(digits);
      }
    } else if (vector instanceof ArrayVector array) {
      int[] offsets = array.offsets();
      out.writeVarLong(offsets[row + 1] - offsets[row] + 1L);
      for (int i = offsets[row]; i < offsets[row + 1]; i++) {
        write(array.elements(), i, out, zero);
      }
    } else if (vector instanceof MapVector map) {
      int[] offsets = map.offsets();
      out.writeVarLong(offsets[row + 1] - offsets[row] + 1L);
      for (int i = offsets[row]; i < offsets[row + 1]; i++) {
        write(map.keys(), i, out, zero);
        write(map.values(), i, out, zero);
      }
    } else {
      out.writeByte(1);
      List<Vector> fields = ((StructVector) vector).fields();
      for (int field = 0; field < fields.size(); field++) {
        write(fields.get(field), row, out, zero);
      }
    }
  }

  /** Writes a whole number that is not null. */
  public static void writeWhole(long value, ByteWriter out) {
    out.writeByte(1);
    out.writeZigZag(value);
  }

  /** Writes text that is not null. */
  public static void writeText(String text, ByteWriter out) {
    byte[] bytes = text.getBytes(UTF_8);
    out.writeVarLong(bytes.length + 1L);
    out.write(bytes);
  }

  /** Reads a row whose columns were written one after another. */
  public static void readRow(ByteReader in, StructBuilder into) {
    for (int i = 0; i < ((StructType) into.type()).size(); i++) {
      read(in, into.field(i));
    }
    into.endRow();
  }

  /** Reads one value into a builder of its type. */
  public static void read(ByteReader in, VectorBuilder into) {
    int lead = in.readVarInt();
    if (lead == 0) {
      into.appendNull();
    } else if (into instanceof BytesBuilder bytes) {
      bytes.append(in.array(), in.skip(lead - 1), lead - 1);
    } else if (into instanceof LongBuilder longs) {
      longs.append(in.readZigZag());
    } else if (into instanceof DoubleBuilder doubles) {
      doubles.append(in.readDouble());
    } else if (into instanceof WideDecimalBuilder decimals) {
      BigInteger unscaled =
          lead == 1
              ? BigInteger.valueOf(in.readZigZag())
              : new BigInteger(in.array(), in.skip(lead), lead);
      decimals.append(new BigDecimal(unscaled, ((DecimalType) into.type()).scale()));
    } else if (into instanceof ArrayBuilder array) {
      for (int i = 1; i < lead; i++) {
        read(in, array.elements());
      }
      array.endRow();
    } else if (into instanceof MapBuilder map) {
      for (int i = 1; i < lead; i++) {
        read(in, map.keys());
        read(in, map.values());
      }
      map.endRow();
    } else {
      readRow(in, (StructBuilder) into);
    }
  }
}
