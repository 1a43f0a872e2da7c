package dev.segue.spi.vector;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.Primitive;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;

/** Moves single values between their stored form and the objects of {@link Vector#value}. */
public final class Values {
  private static final long MICROS_PER_SECOND = 1_000_000;

  private Values() {}

  /** Whether a type is stored in a {@link LongVector}. */
  public static boolean isLong(DataType type) {
    return type.isIntegral()
        || type == Primitive.BOOLEAN
        || type == Primitive.DATE
        || type.isTimestamp()
        || type instanceof IntervalType
        || (type instanceof DecimalType decimal && decimal.isCompact());
  }

  /** Whether a type is stored in a {@link BytesVector}. */
  public static boolean isBytes(DataType type) {
    return type == Primitive.STRING || type == Primitive.BINARY;
  }

  public static Instant instant(long micros) {
    return Instant.ofEpochSecond(
        Math.floorDiv(micros, MICROS_PER_SECOND), Math.floorMod(micros, MICROS_PER_SECOND) * 1000);
  }

  public static long micros(Instant instant) {
    return micros(instant.getEpochSecond(), instant.getNano());
  }

  public static long micros(LocalDateTime time) {
    return micros(time.toInstant(ZoneOffset.UTC));
  }

  public static long micros(Duration duration) {
    return micros(duration.getSeconds(), duration.getNano());
  }

  private static long micros(long seconds, int nanos) {
    // Borrowing a second keeps the least representable time from overflowing on the way.
    int borrow = seconds < 0 ? 1 : 0;
    return Math.addExact(
        Math.multiplyExact(seconds + borrow, MICROS_PER_SECOND),
        nanos / 1000 - borrow * MICROS_PER_SECOND);
  }

  /** The object for what a {@link LongVector} of this type stores. */
  public static Object box(DataType type, long stored) {
    if (type instanceof DecimalType decimal) {
      return BigDecimal.valueOf(stored, decimal.scale());
    }
    if (type instanceof IntervalType interval) {
      return interval.countsMonths()
          ? Period.ofMonths((int) stored).normalized()
          : Duration.of(stored, ChronoUnit.MICROS);
    }
    return switch ((Primitive) type) {
      case BOOLEAN -> stored != 0;
      case TINYINT -> (byte) stored;
      case SMALLINT -> (short) stored;
      case INT -> (int) stored;
      case DATE -> LocalDate.ofEpochDay(stored);
      case TIMESTAMP -> instant(stored);
      case TIMESTAMP_NTZ -> LocalDateTime.ofInstant(instant(stored), ZoneOffset.UTC);
      default -> stored;
    };
  }

  /** What a {@link LongVector} of this type stores for an object. */
  public static long unbox(DataType type, Object value) {
    if (type instanceof DecimalType decimal) {
      return decimal(decimal, value).unscaledValue().longValue();
    }
    if (type == Primitive.BOOLEAN && value instanceof Boolean truth) {
      return truth ? 1 : 0;
    }
    if (type == Primitive.DATE && value instanceof LocalDate date) {
      return date.toEpochDay();
    }
    if (type == Primitive.TIMESTAMP && value instanceof Instant instant) {
      return micros(instant);
    }
    if (type == Primitive.TIMESTAMP_NTZ && value instanceof LocalDateTime time) {
      return micros(time);
    }
    if (type instanceof IntervalType interval) {
      return unbox(interval, value);
    }
    if (type.isIntegral() && isWhole(value) && fits(type, ((Number) value).longValue())) {
      return ((Number) value).longValue();
    }
    throw misfit(type, value);
  }

  private static long unbox(IntervalType type, Object value) {
    long stored;
    if (type.countsMonths()
        && value instanceof Period period
        && period.equals(period.withDays(0))) {
      stored = period.toTotalMonths();
    } else if (!type.countsMonths() && value instanceof Duration duration) {
      stored = micros(duration);
    } else {
      throw misfit(type, value);
    }
    if (!type.holds(stored)) {
      throw misfit(type, value);
    }
    return stored;
  }

  /** Whether a whole-number type can hold a value. */
  public static boolean fits(DataType type, long value) {
    // Readers ask for each value, and a switch would load the type's ordinal and a table.
    if (type == Primitive.INT) {
      return value == (int) value;
    } else if (type == Primitive.SMALLINT) {
      return value == (short) value;
    }
    return type != Primitive.TINYINT || value == (byte) value;
  }

  /** A number at a decimal type's scale, rounded half up. */
  static BigDecimal decimal(DecimalType type, Object value) {
    if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
      BigDecimal exact =
          number instanceof BigDecimal given ? given : new BigDecimal(number.toString());
      BigDecimal scaled = exact.setScale(type.scale(), RoundingMode.HALF_UP);
      if (scaled.precision() <= type.precision()) {
        return scaled;
      }
    }
    throw misfit(type, value);
  }

  static SegueException misfit(DataType type, Object value) {
    return new SegueException(
        "the " + value.getClass().getSimpleName() + " `" + value + "` does not fit " + type);
  }

  private static boolean isWhole(Object value) {
    return value instanceof Long
        || value instanceof Integer
        || value instanceof Short
        || value instanceof Byte;
  }
}
