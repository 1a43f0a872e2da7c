package dev.segue.spi.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.spi.bytes.ByteWriter;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * Timestamps (microseconds since 1970) and dates (days since 1970) as the text that Spark's ANSI
 * cast reads and writes. Parsing allocates nothing, unless a zone is a region or has a name.
 */
public final class Timestamps {
  /** What parsing gives for text that is no timestamp or date. */
  public static final long INVALID = Long.MIN_VALUE;

  private static final long MICROS_PER_SECOND = 1_000_000;
  private static final int SECONDS_PER_DAY = 86_400;
  private static final long MICROS_PER_DAY = MICROS_PER_SECOND * SECONDS_PER_DAY;
  private static final long GREATEST_SECOND = Long.MAX_VALUE / MICROS_PER_SECOND;
  private static final int[] FRACTION_SCALES = {1_000_000, 100_000, 10_000, 1000, 100, 10, 1};
  private static final int LONGEST_ZONE = 64;
  private static final int SHORTEST_OFFSET = "+01".length();
  private static final int LONGEST_OFFSET = "+01:00".length();
  private static final int NO_OFFSET = Integer.MIN_VALUE;

  private Timestamps() {}

  /** Parses a timestamp, in UTC unless it has a zone. */
  public static long parse(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return parse(bytes, 0, bytes.length, ZoneOffset.UTC);
  }

  /**
   * Parses {@code [+-]yyyy[-m[-d[(T| )h[:m[:s[.fraction][zone]]]]]]}, or a time alone, which is
   * today's.
   *
   * @param zone for a value that names none
   * @return microseconds, or {@link #INVALID}
   */
  public static long parse(byte[] bytes, int start, int length, ZoneId zone) {
    long seconds = length < FixedWidthTime.LENGTH ? INVALID : FixedWidthTime.seconds(bytes, start);
    int end = start + length;
    if (seconds == INVALID || bytes[end - 1] <= ' ' || bytes[end - 1] == 0x7f) {
      return parseAnyWidth(bytes, start, length, zone);
    }
    return length == FixedWidthTime.LENGTH
        ? micros(seconds, 0, zone)
        : parseFractionAndZone(bytes, start + FixedWidthTime.LENGTH, end, seconds, zone);
  }

  /**
   * As {@link #parse}, and quicker, for only the way that programs write a timestamp: {@code
   * yyyy-MM-ddTHH:mm:ss}, at most six digits of fraction, and {@code Z}, an offset or no zone.
   */
  public static long parseCommon(byte[] bytes, int start, int length, ZoneId zone) {
    if (length < FixedWidthTime.LENGTH) {
      return INVALID;
    }
    int point = start + FixedWidthTime.LENGTH;
    int end = start + length;
    boolean isUtc = bytes[end - 1] == 'Z';
    int zoneStart = isUtc ? end - 1 : offsetStart(bytes, point, end);
    // The fraction comes first, so that nanoseconds are declined at once.
    int fraction = zoneStart == point ? 0 : FixedWidthTime.fraction(bytes, point, zoneStart);
    long seconds = fraction < 0 ? INVALID : FixedWidthTime.seconds(bytes, start);
    if (seconds == INVALID) {
      return INVALID;
    } else if (zoneStart == end) {
      return micros(seconds, fraction, zone);
    }
    int offset = isUtc ? 0 : commonOffset(bytes, zoneStart, end);
    return offset == NO_OFFSET ? INVALID : (seconds - offset) * MICROS_PER_SECOND + fraction;
  }

  /** Where the sign of an offset stands in what follows the seconds, or else its end. */
  private static int offsetStart(byte[] bytes, int from, int end) {
    for (int sign = Math.max(from, end - LONGEST_OFFSET); sign <= end - SHORTEST_OFFSET; sign++) {
      if (bytes[sign] == '+' || bytes[sign] == '-') {
        return sign;
      }
    }
    return end;
  }

  /** Parses a timestamp without a zone. As in Spark's cast, a zone in the text is passed over. */
  public static long parseLocal(byte[] bytes, int start, int length) {
    int zoneStart = zoneStart(bytes, start, length);
    if (isTimeAlone(bytes, start, length)
        || (namesZone(bytes, start, length)
            && parse(bytes, start, length, ZoneOffset.UTC) == INVALID)) {
      return INVALID;
    }
    return parse(bytes, start, zoneStart - start, ZoneOffset.UTC);
  }

  public static long parseLocal(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return parseLocal(bytes, 0, bytes.length);
  }

  /** Whether anything follows a timestamp's time of day. */
  public static boolean namesZone(byte[] bytes, int start, int length) {
    return zoneStart(bytes, start, length) < Ascii.trimEnd(bytes, start, start + length);
  }

  private static int zoneStart(byte[] bytes, int start, int length) {
    int end = start + length;
    int position = Math.min(end, dateEnd(bytes, Ascii.trimStart(bytes, start, end), end) + 1);
    while (position < end
        && (Ascii.isDigit(bytes[position]) || bytes[position] == ':' || bytes[position] == '.')) {
      position++;
    }
    return position;
  }

  private static long parseAnyWidth(byte[] bytes, int start, int length, ZoneId zone) {
    int from = Ascii.trimStart(bytes, start, start + length);
    int end = Ascii.trimEnd(bytes, from, start + length);
    if (isTimeAlone(bytes, from, end - from)) {
      return parseTime(
          bytes, bytes[from] == 'T' ? from + 1 : from, end, LocalDate.now(zone).toEpochDay(), zone);
    }
    int dateEnd = dateEnd(bytes, from, end);
    long days = days(bytes, from, dateEnd, end, 6);
    if (days == INVALID) {
      return INVALID;
    }
    return dateEnd == end
        ? micros(days * SECONDS_PER_DAY, 0, zone)
        : parseTime(bytes, dateEnd + 1, end, days, zone);
  }

  /**
   * Whether text begins like a time of day, so that {@link #parse} would take its date from the
   * clock.
   */
  public static boolean isTimeAlone(byte[] bytes, int start, int length) {
    int end = start + length;
    int from = Ascii.trimStart(bytes, start, end);
    int afterDigits = Ascii.skipDigits(bytes, from, end);
    return afterDigits < end && bytes[afterDigits] == (afterDigits == from ? 'T' : ':');
  }

  public static long parseDate(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return parseDate(bytes, 0, bytes.length);
  }

  /**
   * Parses {@code [+-]yyyy[-m[-d[(T| )anything]]]}.
   *
   * @return days, or {@link #INVALID}
   */
  public static long parseDate(byte[] bytes, int start, int length) {
    int from = Ascii.trimStart(bytes, start, start + length);
    int end = Ascii.trimEnd(bytes, from, start + length);
    long days = days(bytes, from, dateEnd(bytes, from, end), end, 7);
    return days == (int) days ? days : INVALID;
  }

  /** As a cast to string: {@code 2024-01-31 10:00:00.25}, in UTC. */
  public static String format(long micros) {
    ByteWriter out = new ByteWriter(32);
    format(micros, out);
    return Ascii.string(out.array(), 0, out.size());
  }

  public static void format(long micros, ByteWriter out) {
    int fraction = writeSeconds(micros, ' ', out);
    int digits = 6;
    while (digits > 0 && fraction % 10 == 0) {
      fraction /= 10;
      digits--;
    }
    writeFraction(fraction, digits, out);
  }

  /** ISO 8601 in UTC, with 0, 3 or 6 digits of fraction: {@code 2024-01-31T10:00:00.250Z}. */
  public static String formatIso(long micros) {
    ByteWriter out = new ByteWriter(32);
    formatIso(micros, out);
    return Ascii.string(out.array(), 0, out.size());
  }

  public static void formatIso(long micros, ByteWriter out) {
    formatLocalIso(micros, out);
    out.writeByte('Z');
  }

  /** As {@link #formatIso}, without the zone. */
  public static void formatLocalIso(long micros, ByteWriter out) {
    int fraction = writeSeconds(micros, 'T', out);
    if (fraction % 1000 != 0) {
      writeFraction(fraction, 6, out);
    } else if (fraction != 0) {
      writeFraction(fraction / 1000, 3, out);
    }
  }

  /** ISO 8601 without a zone, cut to exactly three digits of fraction. */
  public static void formatLocalIsoMillis(long micros, ByteWriter out) {
    writeFraction(writeSeconds(micros, 'T', out) / 1000, 3, out);
  }

  public static String formatDate(long days) {
    ByteWriter out = new ByteWriter(16);
    formatDate(days, out);
    return Ascii.string(out.array(), 0, out.size());
  }

  public static void formatDate(long days, ByteWriter out) {
    Days.write(days, out);
  }

  /** Writes up to the seconds, and returns the microseconds that are left. */
  private static int writeSeconds(long micros, char separator, ByteWriter out) {
    Days.write(Math.floorDiv(micros, MICROS_PER_DAY), out);
    long ofDay = Math.floorMod(micros, MICROS_PER_DAY);
    int seconds = (int) (ofDay / MICROS_PER_SECOND);
    out.writeByte(separator);
    Ascii.writeDigits(seconds / 3600, 2, out);
    out.writeByte(':');
    Ascii.writeDigits(seconds / 60 % 60, 2, out);
    out.writeByte(':');
    Ascii.writeDigits(seconds % 60, 2, out);
    return (int) (ofDay % MICROS_PER_SECOND);
  }

  private static void writeFraction(int fraction, int digits, ByteWriter out) {
    if (digits > 0) {
      out.writeByte('.');
      Ascii.writeDigits(fraction, digits, out);
    }
  }

  private static int dateEnd(byte[] bytes, int from, int end) {
    int position = from;
    while (position < end && bytes[position] != ' ' && bytes[position] != 'T') {
      position++;
    }
    return position;
  }

  /** The month and the day may be left out, but only if nothing follows the date. */
  private static long days(byte[] bytes, int from, int dateEnd, int end, int mostYearDigits) {
    int yearStart = Ascii.skipSign(bytes, from, dateEnd);
    int position = Ascii.skipDigits(bytes, yearStart, dateEnd);
    if (position - yearStart < 4 || position - yearStart > mostYearDigits) {
      return INVALID;
    }
    int year = Ascii.digits(bytes, yearStart, position) * (bytes[from] == '-' ? -1 : 1);
    int month = 1;
    int day = 1;
    for (int part = 0; part < 2 && position < end; part++) {
      int next = Ascii.skipDigits(bytes, position + 1, dateEnd);
      if (bytes[position] != '-' || !isShortNumber(position + 1, next)) {
        return INVALID;
      }
      if (part == 0) {
        month = Ascii.digits(bytes, position + 1, next);
      } else {
        day = Ascii.digits(bytes, position + 1, next);
      }
      position = next;
    }
    return position == dateEnd ? Days.of(year, month, day) : INVALID;
  }

  private static boolean isShortNumber(int start, int end) {
    return end - start == 1 || end - start == 2;
  }

  private static long parseTime(byte[] bytes, int from, int end, long days, ZoneId zone) {
    long seconds = days * SECONDS_PER_DAY;
    int position = from;
    for (int unit = 3600; ; unit /= 60) {
      int next = Ascii.skipDigits(bytes, position, end);
      int value = isShortNumber(position, next) ? Ascii.digits(bytes, position, next) : 60;
      if (value >= (unit == 3600 ? 24 : 60)) {
        return INVALID;
      }
      seconds += (long) value * unit;
      if (next == end) {
        return micros(seconds, 0, zone);
      }
      if (unit == 1) {
        return parseFractionAndZone(bytes, next, end, seconds, zone);
      }
      if (bytes[next] != ':') {
        return INVALID;
      }
      position = next + 1;
    }
  }

  private static long parseFractionAndZone(
      byte[] bytes, int from, int end, long localSeconds, ZoneId zone) {
    int position = from;
    int fraction = 0;
    if (bytes[position] == '.') {
      int last = Math.min(end, from + 7);
      for (position++; position < last && Ascii.isDigit(bytes[position]); position++) {
        fraction = fraction * 10 + bytes[position] - '0';
      }
      fraction *= FRACTION_SCALES[position - from - 1];
      position = Ascii.skipDigits(bytes, position, end);
    }
    if (position == end - 1 && bytes[position] == 'Z') {
      return micros(localSeconds, fraction);
    }
    return parseZone(bytes, position, end, localSeconds, fraction, zone);
  }

  private static long parseZone(
      byte[] bytes, int from, int end, long localSeconds, int fraction, ZoneId zone) {
    int position = from;
    if (position == end) {
      return micros(localSeconds, fraction, zone);
    }
    position = Ascii.trimStart(bytes, position, end);
    int offset = commonOffset(bytes, position, end);
    if (offset != NO_OFFSET) {
      return micros(localSeconds - offset, fraction);
    }
    ZoneId named =
        end - position > LONGEST_ZONE ? null : zoneNamed(Ascii.string(bytes, position, end));
    return named == null ? INVALID : micros(localSeconds, fraction, named);
  }

  /** The seconds of {@code Z}, {@code UTC}, {@code +hh}, {@code +hhmm} or {@code +hh:mm}. */
  private static int commonOffset(byte[] bytes, int from, int end) {
    int length = end - from;
    if ((length == 1 && bytes[from] == 'Z')
        || (length == 3
            && bytes[from] == 'U'
            && bytes[from + 1] == 'T'
            && bytes[from + 2] == 'C')) {
      return 0;
    }
    boolean shaped = length == 3 || length == 5 || (length == 6 && bytes[from + 3] == ':');
    if (!shaped
        || Ascii.skipSign(bytes, from, end) == from
        || Ascii.skipDigits(bytes, from + 1, from + 3) != from + 3
        || Ascii.skipDigits(bytes, end - 2, end) != end) {
      return NO_OFFSET;
    }
    int hours = Ascii.digits(bytes, from + 1, from + 3);
    int minutes = length == 3 ? 0 : Ascii.digits(bytes, end - 2, end);
    return hours > 17 || minutes > 59
        ? NO_OFFSET
        : (hours * 3600 + minutes * 60) * (bytes[from] == '-' ? -1 : 1);
  }

  /** The zone that Spark knows by a name or offset, or null. */
  public static @Nullable ZoneId zoneNamed(String name) {
    String padded =
        name.indexOf(':') < 0
            ? name
            : name.replaceFirst("([+-])(\\d):", "$10$2:")
                .replaceFirst("([+-]\\d\\d):(\\d)$", "$1:0$2");
    try {
      return ZoneId.of(padded, ZoneId.SHORT_IDS);
    } catch (DateTimeException unknown) {
      return null;
    }
  }

  private static long micros(long localSeconds, int fraction, ZoneId zone) {
    return micros(
        zone instanceof ZoneOffset offset
            ? localSeconds - offset.getTotalSeconds()
            : LocalDateTime.ofEpochSecond(localSeconds, 0, ZoneOffset.UTC)
                .atZone(zone)
                .toEpochSecond(),
        fraction);
  }

  private static long micros(long seconds, int fraction) {
    if (seconds > GREATEST_SECOND || seconds < -GREATEST_SECOND - 1) {
      return INVALID;
    }
    long micros = seconds * MICROS_PER_SECOND + fraction;
    return (micros < 0) == (seconds < 0) ? micros : INVALID;
  }
}
