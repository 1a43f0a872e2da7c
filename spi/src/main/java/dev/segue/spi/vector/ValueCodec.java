package dev.segue.spi.vector;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.LittleEndian;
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
  /** The most that a number takes, and that text takes beyond its bytes. */
  static final int VALUE_ROOM = 1 + ByteWriter.LONGEST_VAR_LONG;

  static final byte NULL = 0;
  private static final byte PRESENT = 1;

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
      out.writeByte(NULL);
    } else if (vector instanceof BytesVector bytes) {
      writeText(bytes.data(), bytes.start(row), bytes.length(row), out);
    } else if (vector instanceof LongVector longs) {
      writeWhole(longs.values()[row], out);
    } else if (vector instanceof DoubleVector doubles) {
      out.resize(putFloating(doubles.values()[row] + zero, out.reserve(VALUE_ROOM), out.size()));
    } else {
      writeComposite(vector, row, out, zero);
    }
  }

  private static void writeComposite(Vector vector, int row, ByteWriter out, double zero) {
    if (vector instanceof WideDecimalVector decimals) {
      BigInteger unscaled = decimals.values()[row].unscaledValue();
      if (unscaled.bitLength() < Long.SIZE) {
        writeWhole(unscaled.longValue(), out);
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
      out.writeByte(PRESENT);
      List<Vector> fields = ((StructVector) vector).fields();
      for (int field = 0; field < fields.size(); field++) {
        write(fields.get(field), row, out, zero);
      }
    }
  }

  /** Writes a whole number that is not null. */
  public static void writeWhole(long value, ByteWriter out) {
    out.resize(putWhole(value, out.reserve(VALUE_ROOM), out.size()));
  }

  /** Writes text that is not null. */
  public static void writeText(String text, ByteWriter out) {
    byte[] bytes = text.getBytes(UTF_8);
    writeText(bytes, 0, bytes.length, out);
  }

  private static void writeText(byte[] text, int start, int length, ByteWriter out) {
    out.resize(putText(text, start, length, out.reserve(VALUE_ROOM + length), out.size()));
  }

  /** Puts a value into an array that has {@link #VALUE_ROOM}, and returns where it ends. */
  static int putWhole(long value, byte[] target, int position) {
    target[position] = PRESENT;
    return ByteWriter.putVarLong(target, position + 1, ByteWriter.zigZag(value));
  }

  static int putFloating(double value, byte[] target, int position) {
    target[position] = PRESENT;
    LittleEndian.writeLong(target, position + 1, Double.doubleToLongBits(value));
    return position + 1 + Long.BYTES;
  }

  static int putText(byte[] text, int start, int length, byte[] target, int position) {
    int first = ByteWriter.putVarLong(target, position, length + 1L);
    System.arraycopy(text, start, target, first, length);
    return first + length;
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
    if (lead == NULL) {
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
