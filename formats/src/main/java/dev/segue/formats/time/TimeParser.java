package dev.segue.formats.time;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.spi.text.DatePatterns;
import dev.segue.spi.text.Numbers;
import dev.segue.spi.text.Timestamps;
import dev.segue.spi.type.DecimalType;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads times by a source's {@link TimeFormats}. Without a pattern it takes ISO 8601 and what a
 * cast takes, less three things that would be misreadings in a file: a time of day as today's, a
 * number as a year, and an abbreviation that several zones share.
 */
public final class TimeParser {
  private static final DecimalType EPOCH = new DecimalType(38, 12);
  private static final int YEAR_DIGITS = 4;
  private static final int MICROSECOND_DIGITS = 6;
  private static final int SHORTEST_DATE = "2025-1-1".length();
  private static final int SECONDS_COLON = "2025-01-31T08:00".length();
  private static final int FIRST_NANOSECOND = "2025-01-31T08:00:00.123456".length();

  /** The characters that may follow a date, as in {@code T00:00:00.000}. */
  private static final String IN_MIDNIGHT = "Tt0:.,";

  /** What may follow midnight, as in {@code +01:00[Europe/Paris]} or {@code UTC}. */
  private static final Pattern ZONE =
      Pattern.compile("(Z|z|(UTC|GMT)?( ?[+-][0-9:]+)?)(\\[[^]]+])?\\s*");

  private final TimeFormats formats;
  private final ZoneId zone;
  private final @Nullable DatePatterns timestamps;
  private final @Nullable DatePatterns dates;
  private final boolean readsZoneNames;
  private final boolean readsNanoseconds;

  public TimeParser(TimeFormats formats) {
    this.formats = formats;
    zone = formats.timeZone();
    timestamps =
        formats.timestampFormat() == null ? null : DatePatterns.of(formats.timestampFormat(), zone);
    dates = formats.dateFormat() == null ? null : DatePatterns.of(formats.dateFormat(), zone);
    readsZoneNames =
        formats.timestampFormat() == null
            || ZoneAbbreviations.decideZone(formats.timestampFormat());
    readsNanoseconds =
        formats.timestampFormat() == null || formats.timestampFormat().contains("SSSSSSS");
  }

  public TimeFormats formats() {
    return formats;
  }

  /** Microseconds, or {@link Timestamps#INVALID}. */
  public long timestamp(byte[] bytes, int start, int length) {
    if (timestamps != null) {
      long micros =
          sharedZone(bytes, start, length) == null
              ? timestamps.parse(bytes, start, length)
              : Timestamps.INVALID;
      return micros == Timestamps.INVALID && formats.timestampUnit() != null
          ? epoch(bytes, start, length)
          : micros;
    }
    if (!startsWithIsoYear(bytes, start, length)) {
      if (isNumber(bytes, start, length)) {
        return formats.timestampUnit() == null && mayBeDateAndHour(bytes, start, length)
            ? Timestamps.INVALID
            : epoch(bytes, start, length);
      } else if (length == 0 || Timestamps.isTimeAlone(bytes, start, length)) {
        return Timestamps.INVALID;
      }
    }
    byte last = bytes[start + length - 1];
    if ((last == 'T' || last <= ' ') && sharedZone(bytes, start, length) != null) {
      return Timestamps.INVALID;
    }
    long micros = Timestamps.parse(bytes, start, length, zone);
    if (micros != Timestamps.INVALID) {
      return micros;
    }
    byte[] respelled = IsoTimes.respell(bytes, start, length);
    return Timestamps.parse(respelled, 0, respelled.length, zone);
  }

  /**
   * As {@link #timestamp}, and quicker, for only {@linkplain Timestamps#parseCommon the common
   * spelling}, which loses nothing.
   */
  public long commonTimestamp(byte[] bytes, int start, int length) {
    return timestamps == null
        ? Timestamps.parseCommon(bytes, start, length, zone)
        : Timestamps.INVALID;
  }

  /** A timestamp without a zone, or {@link Timestamps#INVALID}, as also for text that names one. */
  public long localTimestamp(byte[] bytes, int start, int length) {
    if (timestamps != null) {
      return timestamps.parseLocal(bytes, start, length);
    } else if (!startsWithIsoYear(bytes, start, length) && isNumber(bytes, start, length)) {
      return Timestamps.INVALID;
    }
    long micros = withoutZone(bytes, start, length);
    if (micros != Timestamps.INVALID) {
      return micros;
    }
    byte[] respelled = IsoTimes.respell(bytes, start, length);
    return withoutZone(respelled, 0, respelled.length);
  }

  /** Whether {@link #timestamp} takes a value, but cuts it to microseconds. */
  public boolean losesNanoseconds(byte[] bytes, int start, int length) {
    boolean endsSooner =
        timestamps == null
            && length > SECONDS_COLON
            && bytes[start + SECONDS_COLON] == ':'
            && (length <= FIRST_NANOSECOND
                || leadingDigits(bytes, start + FIRST_NANOSECOND - 3, 4) < 4);
    return readsNanoseconds
        && !endsSooner
        && hasNanoseconds(bytes, start, length)
        && timestamp(bytes, start, length) != Timestamps.INVALID;
  }

  /** Whether {@link #timestamp} takes a month for its first day. */
  public boolean timestampLacksDay(byte[] bytes, int start, int length) {
    return length < SHORTEST_DATE
        && timestamps == null
        && !isNumber(bytes, start, length)
        && timestamp(bytes, start, length) != Timestamps.INVALID;
  }

  /** Whether {@link #date} takes a year or a month for its first day. */
  public boolean dateLacksDay(byte[] bytes, int start, int length) {
    return length < SHORTEST_DATE
        && dates == null
        && date(bytes, start, length) != Timestamps.INVALID;
  }

  /**
   * Whether {@link #date} takes a value, but drops its time of day. Midnight loses nothing, and is
   * how pandas and many databases write a date.
   */
  public boolean losesTimeOfDay(byte[] bytes, int start, int length) {
    if (dates != null) {
      return false;
    }
    int end = start + length;
    int position = start;
    while (position < end && bytes[position] <= ' ') {
      position++;
    }
    while (position < end
        && bytes[position] > ' '
        && bytes[position] != 'T'
        && bytes[position] != 't') {
      position++;
    }
    while (position < end
        && (bytes[position] <= ' ' || IN_MIDNIGHT.indexOf(bytes[position]) >= 0)) {
      position++;
    }
    return position < end
        && !ZONE.matcher(new String(bytes, position, end - position, UTF_8)).matches()
        && date(bytes, start, length) != Timestamps.INVALID;
  }

  /** Days, or {@link Timestamps#INVALID}. */
  public long date(byte[] bytes, int start, int length) {
    if (dates != null) {
      return dates.parseDate(bytes, start, length);
    }
    long days =
        isSerialNumber(bytes, start, length)
            ? Timestamps.INVALID
            : Timestamps.parseDate(bytes, start, length);
    if (days != Timestamps.INVALID) {
      return days;
    }
    byte[] respelled = IsoTimes.respell(bytes, start, length);
    return Timestamps.parseDate(respelled, 0, respelled.length);
  }

  /**
   * The microseconds of a count since 1970, or {@link Timestamps#INVALID} if its unit is in doubt.
   */
  public long epoch(long count) {
    EpochUnit unit = unitOf(count);
    return unit != null ? unit.toMicros(count) : count == 0 ? 0 : Timestamps.INVALID;
  }

  /** As {@link #epoch(long)}, for a number that may have a fraction or an exponent. */
  public long epoch(byte[] bytes, int start, int length) {
    long whole = Numbers.parseLong(bytes, start, length);
    if (whole != Numbers.INVALID) {
      return epoch(whole);
    }
    BigDecimal count = Numbers.parseDecimal(bytes, start, length, EPOCH);
    if (count == null || count.toBigInteger().bitLength() >= Long.SIZE) {
      return Timestamps.INVALID;
    }
    EpochUnit unit = unitOf(count.longValue());
    return unit != null ? unit.toMicros(count) : count.signum() == 0 ? 0 : Timestamps.INVALID;
  }

  /** Says why {@link #timestamp} refused a number or a zone, and what to do; else null. */
  public @Nullable String doubtAbout(byte[] bytes, int start, int length) {
    if (isNumber(bytes, start, length)) {
      return formats.timestampUnit() != null
          ? "It is out of range in the unit that `timestampUnit` gives."
          : "A number's unit is known only if it gives a time from 1980 to 2100, and cannot be a date's digits."
              + " Set `timestampUnit` to `seconds`, `millis`, `micros` or `nanos`, or `timestampFormat` to a pattern such as `yyyyMMddHH`.";
    }
    String shared = sharedZone(bytes, start, length);
    return shared == null
        ? null
        : "Several zones are called "
            + shared
            + ". Set `timeZone` to the one that is meant, and quote the abbreviation in `timestampFormat`, as in `yyyy-MM-dd HH:mm:ss '"
            + shared
            + "'`.";
  }

  /**
   * Whether inference may take a value for a timestamp: it fits the pattern, or else is ISO 8601,
   * and loses no digit.
   */
  public boolean suggestsTimestamp(byte[] bytes, int start, int length) {
    long micros =
        timestamps != null
            ? timestamps.parse(bytes, start, length)
            : startsWithIsoDate(bytes, start, length)
                ? timestamp(bytes, start, length)
                : Timestamps.INVALID;
    return micros != Timestamps.INVALID && !hasNanoseconds(bytes, start, length);
  }

  /** Likewise for a date. */
  public boolean suggestsDate(byte[] bytes, int start, int length) {
    return (dates != null || (length == 10 && startsWithIsoDate(bytes, start, length)))
        && date(bytes, start, length) != Timestamps.INVALID;
  }

  private @Nullable EpochUnit unitOf(long count) {
    return formats.timestampUnit() != null ? formats.timestampUnit() : EpochUnit.bySize(count);
  }

  private @Nullable String sharedZone(byte[] bytes, int start, int length) {
    return readsZoneNames ? ZoneAbbreviations.sharedIn(bytes, start, length) : null;
  }

  private static long withoutZone(byte[] bytes, int start, int length) {
    return Timestamps.namesZone(bytes, start, length)
        ? Timestamps.INVALID
        : Timestamps.parseLocal(bytes, start, length);
  }

  /** As seconds, {@code 2025013108} would be a time in 2034. */
  private static boolean mayBeDateAndHour(byte[] bytes, int start, int length) {
    return length == 10
        && bytes[start] == '2'
        && bytes[start + 1] == '0'
        && Numbers.parseLong(bytes, start + 8, 2) < 24
        && IsoTimes.respell(bytes, start, 8).length > 0;
  }

  private static boolean hasNanoseconds(byte[] bytes, int start, int length) {
    int place = -1;
    for (int i = start; i < start + length; i++) {
      boolean isDigit = bytes[i] >= '0' && bytes[i] <= '9';
      place = bytes[i] == '.' || bytes[i] == ',' ? 0 : isDigit && place >= 0 ? place + 1 : -1;
      if (place > MICROSECOND_DIGITS && bytes[i] != '0') {
        return true;
      }
    }
    return false;
  }

  private static boolean isNumber(byte[] bytes, int start, int length) {
    return Numbers.isLong(bytes, start, length)
        || Numbers.parseDecimal(bytes, start, length, EPOCH) != null;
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
