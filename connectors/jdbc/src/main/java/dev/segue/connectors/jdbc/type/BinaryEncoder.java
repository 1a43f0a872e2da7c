package dev.segue.connectors.jdbc.type;

import static java.util.Objects.requireNonNull;

import dev.segue.formats.json.JsonValueWriter;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.text.Numbers;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.ArrayVector;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.DoubleVector;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Vector;
import java.math.BigDecimal;
import java.util.HexFormat;
import org.postgresql.core.Oid;
import org.postgresql.util.ByteConverter;

/** Writes values in the form of PostgreSQL's binary {@code COPY}. */
public final class BinaryEncoder {
  private static final int JSONB_VERSION = 1;
  private static final int UUID_DIGITS = 32;

  /**
   * The fraction of a decimal with a larger scale does not fit a long once it is padded to whole
   * groups.
   */
  private static final int LARGEST_QUICK_SCALE = 16;

  private final Content content;

  @FunctionalInterface
  private interface Content {
    void write(Vector vector, int row, ByteWriter out);
  }

  /** An encoder for a column for which {@link PostgresTypes#writesBinary} holds. */
  public BinaryEncoder(DataType type, int oid) {
    content = contentOf(type, oid);
  }

  /** Writes a value's length and its bytes. */
  public void write(Vector vector, int row, ByteWriter out) {
    if (vector.isNull(row)) {
      writeInt(-1, out);
      return;
    }
    int start = out.size();
    writeInt(0, out);
    content.write(vector, row, out);
    ByteConverter.int4(out.array(), start, out.size() - start - Integer.BYTES);
  }

  /** Writes 16 bits, high byte first. */
  public static void writeShort(int value, ByteWriter out) {
    out.writeByte(value >> 8);
    out.writeByte(value);
  }

  private static void writeInt(int value, ByteWriter out) {
    out.writeInt(Integer.reverseBytes(value));
  }

  private static void writeLong(long value, ByteWriter out) {
    out.writeLong(Long.reverseBytes(value));
  }

  private static Content contentOf(DataType type, int oid) {
    if (PostgresTypes.isJson(type)) {
      JsonValueWriter json = new JsonValueWriter(type, JsonValueWriter.TimestampStyle.EXACT);
      return jsonb(json::write);
    } else if (type instanceof ArrayType array) {
      return array(array.element());
    } else if (type instanceof DecimalType decimal) {
      return decimal.isCompact() && decimal.scale() <= LARGEST_QUICK_SCALE
          ? (vector, row, out) -> writeNumeric(longAt(vector, row), decimal, out)
          : (vector, row, out) ->
              out.write(ByteConverter.numeric((BigDecimal) requireNonNull(vector.value(row))));
    } else if (type instanceof IntervalType interval) {
      return (vector, row, out) -> {
        writeLong(interval.countsMonths() ? 0 : longAt(vector, row), out);
        writeInt(0, out);
        writeInt(interval.countsMonths() ? (int) longAt(vector, row) : 0, out);
      };
    }
    return switch ((Primitive) type) {
      case BOOLEAN -> (vector, row, out) -> out.writeByte((int) longAt(vector, row));
      case TINYINT, SMALLINT -> (vector, row, out) -> writeShort((int) longAt(vector, row), out);
      case INT -> (vector, row, out) -> writeInt((int) longAt(vector, row), out);
      case BIGINT -> (vector, row, out) -> writeLong(longAt(vector, row), out);
      case FLOAT ->
          (vector, row, out) ->
              writeInt(Float.floatToIntBits((float) ((DoubleVector) vector).values()[row]), out);
      case DOUBLE ->
          (vector, row, out) ->
              writeLong(Double.doubleToLongBits(((DoubleVector) vector).values()[row]), out);
      case DATE -> (vector, row, out) -> writeInt(days(longAt(vector, row)), out);
      case TIMESTAMP, TIMESTAMP_NTZ ->
          (vector, row, out) -> writeLong(micros(longAt(vector, row)), out);
      case STRING, BINARY, VOID ->
          oid == Oid.UUID
              ? BinaryEncoder::writeUuid
              : oid == Oid.JSONB ? jsonb(BinaryEncoder::writeBytes) : BinaryEncoder::writeBytes;
    };
  }

  private static Content jsonb(Content text) {
    return (vector, row, out) -> {
      out.writeByte(JSONB_VERSION);
      text.write(vector, row, out);
    };
  }

  private static Content array(DataType elementType) {
    int oid = PostgresTypes.oidOf(elementType);
    BinaryEncoder elements = new BinaryEncoder(elementType, oid);
    return (vector, row, out) -> {
      ArrayVector array = (ArrayVector) vector;
      int[] offsets = array.offsets();
      writeInt(1, out); // Dimensions.
      writeInt(1, out); // It may have nulls.
      writeInt(oid, out);
      writeInt(offsets[row + 1] - offsets[row], out);
      writeInt(1, out); // The first index.
      for (int element = offsets[row]; element < offsets[row + 1]; element++) {
        elements.write(array.elements(), element, out);
      }
    };
  }

  private static long longAt(Vector vector, int row) {
    return ((LongVector) vector).values()[row];
  }

  /**
   * The extremes stand for the infinities. The server refuses other values that are out of its
   * range.
   */
  private static int days(long days) {
    return (int)
        (days == Integer.MAX_VALUE || days == Integer.MIN_VALUE
            ? days
            : Math.max(Integer.MIN_VALUE + 1L, days - PostgresTypes.EPOCH_DAYS));
  }

  private static long micros(long micros) {
    return micros == Long.MAX_VALUE || micros == Long.MIN_VALUE
        ? micros
        : Math.max(micros, Long.MIN_VALUE + 1 + PostgresTypes.EPOCH_MICROS)
            - PostgresTypes.EPOCH_MICROS;
  }

  private static void writeBytes(Vector vector, int row, ByteWriter out) {
    BytesVector bytes = (BytesVector) vector;
    out.write(bytes.data(), bytes.start(row), bytes.length(row));
  }

  private static void writeUuid(Vector vector, int row, ByteWriter out) {
    String text = ((BytesVector) vector).string(row);
    String digits = text.replace("-", "");
    try {
      if (digits.length() != UUID_DIGITS) {
        throw new IllegalArgumentException("it must have 32 digits");
      }
      out.write(HexFormat.of().parseHex(digits));
    } catch (IllegalArgumentException e) {
      throw new SegueException("`" + text + "` is not a UUID.", e);
    }
  }

  /**
   * Writes every group of four digits that the type has. The server drops the zeros at both ends.
   */
  private static void writeNumeric(long unscaled, DecimalType type, ByteWriter out) {
    int scale = type.scale();
    int wholeGroups = (type.precision() - scale + 3) / Numerics.GROUP_DIGITS;
    int fractionGroups = (scale + 3) / Numerics.GROUP_DIGITS;
    writeShort(wholeGroups + fractionGroups, out);
    writeShort(wholeGroups - 1, out);
    writeShort(unscaled < 0 ? Numerics.NEGATIVE : 0, out);
    writeShort(scale, out);
    long one = Numbers.powerOfTen(scale);
    writeGroups(Math.abs(unscaled) / one, wholeGroups, out);
    writeGroups(
        Math.abs(unscaled)
            % one
            * Numbers.powerOfTen(fractionGroups * Numerics.GROUP_DIGITS - scale),
        fractionGroups,
        out);
  }

  private static void writeGroups(long digits, int groups, ByteWriter out) {
    int start = out.size();
    byte[] bytes = out.reserve(groups * Short.BYTES);
    long rest = digits;
    for (int group = groups - 1; group >= 0; group--) {
      ByteConverter.int2(bytes, start + group * Short.BYTES, (int) (rest % Numerics.GROUP));
      rest /= Numerics.GROUP;
    }
    out.resize(start + groups * Short.BYTES);
  }
}
