package dev.segue.formats.text;

import dev.segue.spi.text.DatePatterns;
import dev.segue.spi.text.Numbers;
import dev.segue.spi.text.Timestamps;
import dev.segue.spi.type.DecimalType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * Reads times by a source's {@link TimeFormats}. Without a pattern it takes what a cast takes, less
 * two things that would be misreadings in a file: a time of day as today's, and a serial number as
 * a year.
 */
public final class TimeParser {
  private static final DecimalType EPOCH = new DecimalType(38, 12);
  private static final long LEAST_MILLIS = 100_000_000_000L;
  private static final int YEAR_DIGITS = 4;

  private final TimeFormats formats;
  private final ZoneId zone;
  private final @Nullable DatePatterns timestamps;
  private final @Nullable DatePatterns dates;

  public TimeParser(TimeFormats formats) {
    this.formats = formats;
    zone = formats.zone() instanceof ZoneOffset ? formats.zone() : formats.zone().normalized();
    timestamps =
        formats.timestampFormat() == null ? null : DatePatterns.of(formats.timestampFormat(), zone);
    dates = formats.dateFormat() == null ? null : DatePatterns.of(formats.dateFormat(), zone);
  }

  public TimeFormats formats() {
    return formats;
  }

  /** Microseconds, or {@link Timestamps#INVALID}. */
  public long timestamp(byte[] bytes, int start, int length) {
    if (timestamps != null) {
      return timestamps.parse(bytes, start, length);
    }
    if (!startsWithIsoYear(bytes, start, length)) {
      int digits = leadingDigits(bytes, start, length);
      // Between 2001 and 2033 an epoch time starts with a 1, which no `yyyyMMddHH` of this century
      // does.
      if ((digits == 10 || digits == 13 || digits == 16 || digits == 19) && bytes[start] == '1') {
        return epoch(bytes, start, length);
      }
      if (Timestamps.isTimeAlone(bytes, start, length) || isSerialNumber(bytes, start, length)) {
        return Timestamps.INVALID;
      }
    }
    return Timestamps.parse(bytes, start, length, zone);
  }

  /** A timestamp without a zone, or {@link Timestamps#INVALID}, as also for text that names one. */
  public long localTimestamp(byte[] bytes, int start, int length) {
    if (timestamps != null) {
      return timestamps.parseLocal(bytes, start, length);
    }
    return Timestamps.namesZone(bytes, start, length) || isSerialNumber(bytes, start, length)
        ? Timestamps.INVALID
        : Timestamps.parseLocal(bytes, start, length);
  }

  /** Days, or {@link Timestamps#INVALID}. */
  public long date(byte[] bytes, int start, int length) {
    if (dates != null) {
      return dates.parseDate(bytes, start, length);
    }
    return isSerialNumber(bytes, start, length)
        ? Timestamps.INVALID
        : Timestamps.parseDate(bytes, start, length);
  }

  /**
   * The microseconds of a count of seconds, milliseconds, microseconds or nanoseconds since 1970,
   * told apart by size.
   */
  public static long epoch(long count) {
    int shift = decimalShift(count);
    return shift == 6
        ? count * 1_000_000
        : shift == 3 ? count * 1000 : shift == 0 ? count : Math.floorDiv(count, 1000);
  }

  /** As {@link #epoch(long)}, for a number that may have a fraction or an exponent. */
  public static long epoch(byte[] bytes, int start, int length) {
    BigDecimal count = Numbers.parseDecimal(bytes, start, length, EPOCH);
    if (count == null || count.toBigInteger().bitLength() >= Long.SIZE) {
      return Timestamps.INVALID;
    }
    return count
        .movePointRight(decimalShift(count.longValue()))
        .setScale(0, RoundingMode.FLOOR)
        .longValue();
  }

  private static int decimalShift(long count) {
    int shift = 6;
    for (long bound = LEAST_MILLIS;
        shift > -3 && (count >= bound || count <= -bound);
        bound *= 1000) {
      shift -= 3;
    }
    return shift;
  }

  /**
   * Whether inference should take a value for a timestamp: it fits the pattern, or else is ISO
   * 8601.
   */
  boolean suggestsTimestamp(byte[] bytes, int start, int length) {
    return (timestamps != null || startsWithIsoDate(bytes, start, length))
        && timestamp(bytes, start, length) != Timestamps.INVALID;
  }

  boolean suggestsDate(byte[] bytes, int start, int length) {
    return (dates != null || (length == 10 && startsWithIsoDate(bytes, start, length)))
        && date(bytes, start, length) != Timestamps.INVALID;
  }

  private static boolean startsWithIsoYear(byte[] bytes, int start, int length) {
    return length >= 10 && bytes[start + 4] == '-' && bytes[start + 7] == '-';
  }

  private static boolean startsWithIsoDate(byte[] bytes, int start, int length) {
    return startsWithIsoYear(bytes, start, length)
        && leadingDigits(bytes, start + 8, length - 8) == 2;
  }

  private static boolean isSerialNumber(byte[] bytes, int start, int length) {
    long number = Numbers.parseLong(bytes, start, length);
    return number != Numbers.INVALID && leadingDigits(bytes, start, length) != YEAR_DIGITS;
  }

  private static int leadingDigits(byte[] bytes, int start, int length) {
    int count = 0;
    while (count < length && bytes[start + count] >= '0' && bytes[start + count] <= '9') {
      count++;
    }
    return count;
  }
}
