package dev.segue.formats.parquet;

import static java.util.Objects.requireNonNull;

import dev.segue.formats.time.EpochUnit;
import dev.segue.spi.bytes.LittleEndian;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.text.Timestamps;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.BytesBuilder;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.DoubleVector;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.NullVector;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.WideDecimalVector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Converts physical values to a column's logical type. */
enum LogicalMapping {
  AS_STORED,
  /** As stored, but the type holds fewer values than the storage. */
  BOUNDED,
  UNSIGNED_INT,
  UNSIGNED_LONG,
  MILLIS,
  NANOS,
  /** INT96: nanoseconds of the day, then a Julian day number. */
  JULIAN_NANOS,
  MILLIS_OF_DAY,
  MICROS_OF_DAY,
  NANOS_OF_DAY,
  /** As stored, in a unit that the scale gives. */
  DURATION,
  DURATION_IN_MICROS,
  DECIMAL_BYTES,
  /** The digits of a decimal that no type is wide enough for. */
  DECIMAL_TEXT,
  UUID_BYTES,
  HALF_FLOAT,
  NOTHING;

  private static final int LONGEST_DECIMAL = 512;
  private static final long JULIAN_DAY_OF_EPOCH = 2_440_588;
  private static final long MICROS_PER_DAY = 86_400_000_000L;

  /** Interprets freshly decoded values, which have no nulls, and may overwrite them. */
  Vector apply(Vector stored, DataType type, int scale) {
    return switch (this) {
      case AS_STORED, DURATION -> stored;
      case BOUNDED -> bounded((LongVector) stored);
      case UNSIGNED_INT, MILLIS, NANOS -> rescaled((LongVector) stored);
      case UNSIGNED_LONG -> unsignedLongs((LongVector) stored);
      case JULIAN_NANOS -> julianTimes((BytesVector) stored);
      case DECIMAL_BYTES -> decimals((BytesVector) stored, (DecimalType) type);
      case DECIMAL_TEXT -> decimalTexts((BytesVector) stored, scale);
      case MILLIS_OF_DAY -> timesOfDay((LongVector) stored, 1_000_000);
      case MICROS_OF_DAY -> timesOfDay((LongVector) stored, 1000);
      case NANOS_OF_DAY -> timesOfDay((LongVector) stored, 1);
      case DURATION_IN_MICROS -> durations((LongVector) stored, scale);
      case UUID_BYTES -> uuids((BytesVector) stored);
      case HALF_FLOAT -> halfFloats((BytesVector) stored);
      case NOTHING -> new NullVector(stored.size());
    };
  }

  private static Vector bounded(LongVector stored) {
    DataType type = stored.type();
    long most =
        type instanceof DecimalType decimal
            ? BigInteger.TEN.pow(decimal.precision()).longValue() - 1
            : type == Primitive.TINYINT
                ? Byte.MAX_VALUE
                : type == Primitive.SMALLINT ? Short.MAX_VALUE : Integer.MAX_VALUE;
    long least = type.isIntegral() ? -most - 1 : -most;
    long[] values = stored.values();
    for (int i = 0; i < stored.size(); i++) {
      if (values[i] < least || values[i] > most) {
        throw outOfRange(values[i], type);
      }
    }
    return stored;
  }

  private Vector rescaled(LongVector stored) {
    long[] values = stored.values();
    for (int i = 0; i < stored.size(); i++) {
      long value = values[i];
      if (this == MILLIS && (value > Long.MAX_VALUE / 1000 || value < Long.MIN_VALUE / 1000)) {
        throw outOfRange(value, stored.type());
      }
      values[i] =
          this == MILLIS
              ? value * 1000
              : this == NANOS ? Math.floorDiv(value, 1000) : value & 0xffffffffL;
    }
    return stored;
  }

  private static Vector unsignedLongs(LongVector stored) {
    BigDecimal[] values = new BigDecimal[stored.size()];
    for (int i = 0; i < values.length; i++) {
      long value = stored.values()[i];
      values[i] =
          value >= 0 ? BigDecimal.valueOf(value) : new BigDecimal(Long.toUnsignedString(value));
    }
    return new WideDecimalVector(stored.type(), values.length, values, null);
  }

  private static Vector julianTimes(BytesVector stored) {
    long[] micros = new long[stored.size()];
    for (int i = 0; i < micros.length; i++) {
      long nanos = LittleEndian.readLong(stored.data(), stored.start(i));
      int day = LittleEndian.readInt(stored.data(), stored.start(i) + Long.BYTES);
      // Spark overflows when it writes the farthest dates, and wrapping around here undoes that.
      micros[i] = (day - JULIAN_DAY_OF_EPOCH) * MICROS_PER_DAY + nanos / 1000;
    }
    return new LongVector(Primitive.TIMESTAMP, micros.length, micros, null);
  }

  private static Vector decimals(BytesVector stored, DecimalType type) {
    long[] small = smallDecimals(stored);
    if (type.isCompact()) {
      FileChecks.require(small != null, "a decimal has more digits than its type");
      return bounded(new LongVector(type, stored.size(), requireNonNull(small), null));
    } else if (small != null) {
      return new WideDecimalVector(type, small.length, small, null);
    }
    BigDecimal[] values = new BigDecimal[stored.size()];
    for (int i = 0; i < values.length; i++) {
      BigInteger unscaled =
          stored.length(i) == 0
              ? BigInteger.ZERO
              : new BigInteger(stored.data(), stored.start(i), stored.length(i));
      FileChecks.require(unscaled.bitLength() < 128, "a decimal has more digits than its type");
      values[i] = new BigDecimal(unscaled, type.scale());
      if (values[i].precision() > type.precision()) {
        throw outOfRange(unscaled, type);
      }
    }
    return new WideDecimalVector(type, values.length, values, null);
  }

  /** The unscaled values, or null if one does not fit a long. */
  private static long @Nullable [] smallDecimals(BytesVector stored) {
    byte[] data = stored.data();
    long[] unscaled = new long[stored.size()];
    for (int i = 0; i < unscaled.length; i++) {
      int start = stored.start(i);
      int low = start + Math.max(0, stored.length(i) - Long.BYTES);
      unscaled[i] = bigEndian(data, low, start + stored.length(i) - low);
      for (int high = start; high < low; high++) {
        if (data[high] != unscaled[i] >> 63) {
          return null;
        }
      }
    }
    return unscaled;
  }

  private static Vector decimalTexts(BytesVector stored, int scale) {
    BytesBuilder texts = new BytesBuilder(Primitive.STRING, stored.size());
    for (int i = 0; i < stored.size(); i++) {
      FileChecks.require(
          stored.length(i) <= LONGEST_DECIMAL, "a decimal has more digits than its type");
      BigInteger unscaled =
          stored.length(i) == 0 ? BigInteger.ZERO : new BigInteger(stored.copyBytes(i));
      texts.append(new BigDecimal(unscaled, scale).stripTrailingZeros().toPlainString());
    }
    return texts.build();
  }

  private static Vector timesOfDay(LongVector stored, long nanosPerUnit) {
    long endOfDay = MICROS_PER_DAY * 1000 / nanosPerUnit;
    BytesBuilder texts = new BytesBuilder(Primitive.STRING, stored.size());
    for (int i = 0; i < stored.size(); i++) {
      long count = stored.values()[i];
      if (count < 0 || count > endOfDay) {
        throw outOfRange(count, "TIME");
      }
      texts.append(
          count == endOfDay
              ? "24:00:00"
              : DateTimeFormatter.ISO_LOCAL_TIME.format(
                  LocalTime.ofNanoOfDay(count * nanosPerUnit)));
    }
    return texts.build();
  }

  private static Vector durations(LongVector stored, int scale) {
    EpochUnit unit =
        scale == 0
            ? EpochUnit.SECONDS
            : scale == 3 ? EpochUnit.MILLIS : scale == 6 ? EpochUnit.MICROS : EpochUnit.NANOS;
    long[] values = stored.values();
    for (int i = 0; i < stored.size(); i++) {
      long micros = unit.toMicros(values[i]);
      if (micros == Timestamps.INVALID) {
        throw outOfRange(values[i], "an interval");
      }
      values[i] = micros;
    }
    return stored;
  }

  private static long bigEndian(byte[] bytes, int start, int length) {
    long value = length > 0 && bytes[start] < 0 ? -1 : 0;
    for (int i = start; i < start + length; i++) {
      value = value << 8 | (bytes[i] & 0xffL);
    }
    return value;
  }

  private static Vector uuids(BytesVector stored) {
    BytesBuilder texts = new BytesBuilder(Primitive.STRING, stored.size());
    ByteBuffer bytes = ByteBuffer.wrap(stored.data());
    for (int i = 0; i < stored.size(); i++) {
      texts.append(
          new UUID(bytes.getLong(stored.start(i)), bytes.getLong(stored.start(i) + Long.BYTES))
              .toString());
    }
    return texts.build();
  }

  private static Vector halfFloats(BytesVector stored) {
    double[] values = new double[stored.size()];
    for (int i = 0; i < values.length; i++) {
      int bits = stored.data()[stored.start(i) + 1] << 8 | (stored.data()[stored.start(i)] & 0xff);
      int exponent = bits >> 10 & 0x1f;
      double fraction = bits & 0x3ff;
      double magnitude =
          switch (exponent) {
            case 0 -> Math.scalb(fraction, -24);
            case 0x1f -> fraction == 0 ? Double.POSITIVE_INFINITY : Double.NaN;
            default -> Math.scalb(fraction + 0x400, exponent - 25);
          };
      values[i] = bits < 0 ? -magnitude : magnitude;
    }
    return new DoubleVector(Primitive.FLOAT, values.length, values, null);
  }

  private static SegueException outOfRange(Number stored, Object type) {
    return new SegueException(
        "the stored number "
            + stored
            + " is outside the range of "
            + type
            + ", the column's own type. Rewrite the file, or leave the column out with `schema`.");
  }
}
