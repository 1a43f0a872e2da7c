package dev.segue.formats.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.formats.conversion.Conversions;
import dev.segue.spi.bytes.LittleEndian;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.BytesBuilder;
import dev.segue.spi.vector.DoubleBuilder;
import dev.segue.spi.vector.LongBuilder;
import dev.segue.spi.vector.VectorBuilder;
import dev.segue.spi.vector.WideDecimalBuilder;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.UUID;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;

/** Creates the readers for Avro's scalar types. */
final class ScalarReaders {
  /** As many as PostgreSQL lets a column declare. */
  private static final int MOST_DIGITS = 1000;

  private ScalarReaders() {}

  /**
   * A reader of a schema whose type is {@code stored} into a builder of any type that it fits.
   *
   * @param isDeclared whether the user chose the builder's type, which may then round
   * @param subject how a message about a value starts
   */
  static AvroValueReader of(
      Schema schema, DataType stored, VectorBuilder target, boolean isDeclared, String subject) {
    DataType wanted = target.type();
    if (stored == Primitive.VOID) {
      return in -> target.appendNull();
    } else if (schema.getLogicalType() instanceof LogicalTypes.Decimal declared
        && declared.getPrecision() > DecimalType.MAX_PRECISION) {
      return wideDecimals(
          schema,
          declared.getScale(),
          wanted.equals(stored) || (!isDeclared && wanted.isFloating()),
          target,
          subject);
    } else if (Conversions.keepsStoredForm(stored, wanted)) {
      return direct(schema, stored, target, subject);
    }
    boolean mustKeepDigits =
        !isDeclared
            && wanted.isFloating()
            && (stored.isIntegral() || stored instanceof DecimalType);
    VectorBuilder scratch = VectorBuilder.of(stored, 1);
    AvroValueReader reader = direct(schema, stored, scratch, subject);
    return in -> {
      reader.read(in);
      Object value = scratch.build().value(0);
      Object converted = value == null ? null : Conversions.convert(value, wanted);
      if (value != null && converted == null) {
        in.reportMisfit(subject + Conversions.misfit(value, wanted));
      } else if (mustKeepDigits
          && value != null
          && isRounded(new BigDecimal(value.toString()), wanted)) {
        in.reportMisfit(
            subject
                + Conversions.misfit(value, wanted)
                + ", which would round it. Give it a type such as `decimal(38,9)` in `schema`");
      }
      target.appendValue(converted);
    };
  }

  /** Whether a decimal or floating type, whose range holds a value, lacks any of its digits. */
  private static boolean isRounded(BigDecimal value, DataType type) {
    int scale = Math.max(0, value.stripTrailingZeros().scale());
    if (type instanceof DecimalType decimal) {
      return scale > decimal.scale();
    }
    double nearest = type == Primitive.FLOAT ? value.floatValue() : value.doubleValue();
    return !Double.isFinite(nearest)
        || new BigDecimal(nearest).setScale(scale, RoundingMode.HALF_EVEN).compareTo(value) != 0;
  }

  private static AvroValueReader direct(
      Schema schema, DataType stored, VectorBuilder target, String subject) {
    if (stored instanceof DecimalType decimal) {
      return decimals(schema, decimal, target, subject);
    } else if (target instanceof BytesBuilder bytes) {
      return bytes(schema, stored, bytes);
    } else if (target instanceof DoubleBuilder doubles) {
      return stored == Primitive.FLOAT
          ? in ->
              doubles.append(
                  Float.intBitsToFloat(LittleEndian.readInt(in.array(), in.take(Float.BYTES))))
          : in ->
              doubles.append(
                  Double.longBitsToDouble(
                      LittleEndian.readLong(in.array(), in.take(Double.BYTES))));
    }
    LongBuilder longs = (LongBuilder) target;
    return switch (schema.getType()) {
      case BOOLEAN -> in -> longs.append(in.array()[in.take(1)] == 0 ? 0 : 1);
      case INT -> in -> longs.append(in.readInt());
      default ->
          longs(
              stored == Primitive.TIMESTAMP ? schema.getLogicalType().getName() : "",
              longs,
              subject);
    };
  }

  private static AvroValueReader longs(String meaning, LongBuilder target, String subject) {
    if (meaning.endsWith("-nanos")) {
      return in -> target.append(Math.floorDiv(in.readLong(), 1000));
    } else if (meaning.endsWith("-millis")) {
      return in -> {
        long millis = in.readLong();
        if (millis * 1000 / 1000 != millis) {
          in.reportMisfit(subject + Conversions.misfit(millis, Primitive.TIMESTAMP));
        }
        target.append(millis * 1000);
      };
    }
    return in -> target.append(in.readLong());
  }

  private static AvroValueReader bytes(Schema schema, DataType stored, BytesBuilder target) {
    if (schema.getType() == Schema.Type.ENUM) {
      byte[][] symbols =
          schema.getEnumSymbols().stream()
              .map(symbol -> symbol.getBytes(UTF_8))
              .toArray(byte[][]::new);
      return in -> target.append(symbols[in.readIndex(symbols.length)]);
    } else if (schema.getType() == Schema.Type.FIXED && stored == Primitive.STRING) {
      return in -> {
        ByteBuffer uuid = ByteBuffer.wrap(in.array(), in.take(2L * Long.BYTES), 2 * Long.BYTES);
        target.append(new UUID(uuid.getLong(), uuid.getLong()).toString());
      };
    }
    return in -> {
      long length = length(schema, in);
      target.append(in.array(), in.take(length), (int) length);
    };
  }

  private static AvroValueReader decimals(
      Schema schema, DecimalType type, VectorBuilder target, String subject) {
    return in -> {
      BigInteger unscaled = unscaled(schema, in);
      BigDecimal value = new BigDecimal(unscaled, type.scale());
      if (unscaled.bitLength() >= 128 || value.precision() > type.precision()) {
        in.reportMisfit(subject + "the value has more digits than " + type);
        target.appendNull();
      } else if (target instanceof LongBuilder compact) {
        compact.append(unscaled.longValue());
      } else {
        ((WideDecimalBuilder) target).append(value);
      }
    };
  }

  /** A value is rounded only to a type that the user chose. */
  private static AvroValueReader wideDecimals(
      Schema schema, int scale, boolean isExact, VectorBuilder target, String subject) {
    return in -> {
      BigDecimal value = new BigDecimal(unscaled(schema, in), scale);
      if (scale > MOST_DIGITS || value.unscaledValue().bitLength() > 4 * MOST_DIGITS) {
        in.reportMisfit(subject + "the value has more than " + MOST_DIGITS + " digits");
        target.appendNull();
        return;
      }
      Object converted = Conversions.convert(value, target.type());
      if (converted == null || (isExact && isRounded(value, target.type()))) {
        in.reportMisfit(
            subject
                + Conversions.misfit(value.stripTrailingZeros(), target.type())
                + ". Give it another type in `schema`, such as string");
      }
      target.appendValue(converted);
    };
  }

  private static BigInteger unscaled(Schema schema, AvroInput in) {
    long length = length(schema, in);
    int start = in.take(length);
    return length == 0 ? BigInteger.ZERO : new BigInteger(in.array(), start, (int) length);
  }

  private static long length(Schema schema, AvroInput in) {
    return schema.getType() == Schema.Type.FIXED ? schema.getFixedSize() : in.readLong();
  }
}
