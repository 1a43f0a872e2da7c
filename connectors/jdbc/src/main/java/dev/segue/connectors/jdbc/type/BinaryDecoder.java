package dev.segue.connectors.jdbc.type;

import dev.segue.spi.text.Numbers;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.BytesBuilder;
import dev.segue.spi.vector.DoubleBuilder;
import dev.segue.spi.vector.LongBuilder;
import dev.segue.spi.vector.VectorBuilder;
import org.postgresql.util.ByteConverter;

/** Reads values in the form of PostgreSQL's binary {@code COPY}. */
@FunctionalInterface
public interface BinaryDecoder {
  /** Appends the value that some bytes hold. */
  void append(byte[] bytes, int start, int length) throws UnfitValueException;

  /** The decoder for a builder of any type but a nested one. */
  static BinaryDecoder into(VectorBuilder builder) {
    if (builder instanceof BytesBuilder text) {
      return text::append;
    } else if (builder instanceof DoubleBuilder doubles) {
      return (bytes, start, length) ->
          doubles.append(
              length == Float.BYTES
                  ? ByteConverter.float4(bytes, start)
                  : ByteConverter.float8(bytes, start));
    } else if (builder.type() instanceof DecimalType type) {
      return (bytes, start, length) -> appendNumeric(bytes, start, length, type, builder);
    }
    LongBuilder longs = (LongBuilder) builder;
    return switch ((Primitive) builder.type()) {
      case BOOLEAN -> (bytes, start, length) -> longs.append(bytes[start]);
      case SMALLINT -> (bytes, start, length) -> longs.append(ByteConverter.int2(bytes, start));
      case INT -> (bytes, start, length) -> longs.append(ByteConverter.int4(bytes, start));
      case BIGINT -> (bytes, start, length) -> longs.append(ByteConverter.int8(bytes, start));
      case DATE -> (bytes, start, length) -> longs.append(days(ByteConverter.int4(bytes, start)));
      default -> (bytes, start, length) -> longs.append(micros(ByteConverter.int8(bytes, start)));
    };
  }

  /** The extremes stand for the infinities, on both sides. */
  private static long days(int stored) {
    return stored == Integer.MAX_VALUE || stored == Integer.MIN_VALUE
        ? stored
        : (long) stored + PostgresTypes.EPOCH_DAYS;
  }

  private static long micros(long stored) throws UnfitValueException {
    if (stored == Long.MAX_VALUE || stored == Long.MIN_VALUE) {
      return stored;
    } else if (stored >= Long.MAX_VALUE - PostgresTypes.EPOCH_MICROS) {
      throw new UnfitValueException("a time after the year 294246", Primitive.TIMESTAMP);
    }
    return stored + PostgresTypes.EPOCH_MICROS;
  }

  /**
   * A numeric is a count of groups, the first one's weight, a sign, a scale, and groups of four
   * digits.
   */
  private static void appendNumeric(
      byte[] bytes, int start, int length, DecimalType type, VectorBuilder into)
      throws UnfitValueException {
    int groups = ByteConverter.int2(bytes, start);
    int sign = ByteConverter.int2(bytes, start + 4);
    if (!(into instanceof LongBuilder compact)
        || groups > 4
        || (sign != 0 && sign != Numerics.NEGATIVE)) {
      Numerics.append(ByteConverter.numeric(bytes, start, length), into);
      return;
    }
    long digits = 0;
    for (int group = 0; group < groups; group++) {
      digits = digits * Numerics.GROUP + ByteConverter.int2(bytes, start + 8 + 2 * group);
    }
    int weight = ByteConverter.int2(bytes, start + 2);
    int exponent = groups == 0 ? 0 : (weight - groups + 1) * Numerics.GROUP_DIGITS + type.scale();
    long unscaled =
        exponent < 0
            ? digits / Numbers.powerOfTen(-exponent)
            : digits * Numbers.powerOfTen(exponent);
    compact.append(sign == 0 ? unscaled : -unscaled);
  }
}
