package dev.segue.spi.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.vector.Values;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;

/**
 * A {@code java.time} pattern in a zone, for parsing and formatting. Names are English, impossible
 * dates are refused, and parts that the pattern lacks are those of 1970-01-01 00:00. Instances are
 * safe for use by several threads.
 */
public final class DatePatterns {
  private static final int LONGEST_PATTERN = 1000;
  private static final int LONGEST_VALUE = 2000;
  private static final List<ChronoField> OTHER_DATE_FIELDS =
      List.of(ChronoField.DAY_OF_YEAR, ChronoField.YEAR_OF_ERA, ChronoField.ALIGNED_WEEK_OF_MONTH);

  private final DateTimeFormatter parser;
  private final DateTimeFormatter printer;
  private final ZoneId zone;

  private DatePatterns(DateTimeFormatter parser, DateTimeFormatter printer, ZoneId zone) {
    this.parser = parser;
    this.printer = printer;
    this.zone = zone;
  }

  /**
   * Compiles a pattern, or throws a {@link SegueException} that says what is wrong with it.
   *
   * @param zone for formatting, and for parsed values that name none
   */
  public static DatePatterns of(String pattern, ZoneId zone) {
    try {
      if (pattern.length() > LONGEST_PATTERN) {
        throw new IllegalArgumentException(
            "it passes the limit of " + LONGEST_PATTERN + " characters");
      }
      DateTimeFormatterBuilder parser = new DateTimeFormatterBuilder().parseCaseInsensitive();
      String plain = appendForParsing(pattern, parser);
      return new DatePatterns(
          parser.toFormatter(Locale.US).withResolverStyle(ResolverStyle.STRICT),
          DateTimeFormatter.ofPattern(plain, Locale.US),
          zone);
    } catch (IllegalArgumentException | IllegalStateException e) {
      throw new SegueException(
          "`"
              + pattern
              + "` is not a date pattern: "
              + e.getMessage()
              + ". Write one such as `yyyy-MM-dd HH:mm:ss`, with other letters in single quotes, as in `'T'`.",
          e);
    }
  }

  /**
   * Returns the pattern with {@code y} as the proleptic year, which needs no era. A fraction after
   * a mark may be shorter than its pattern.
   */
  private static String appendForParsing(String pattern, DateTimeFormatterBuilder parser) {
    StringBuilder plain = new StringBuilder();
    boolean hasEra = pattern.replaceAll("'[^']*'", "").contains("G");
    boolean quoted = false;
    int appended = 0;
    int position = 0;
    while (position < pattern.length()) {
      char letter = pattern.charAt(position);
      int end = position + 1;
      quoted ^= letter == '\'';
      if (!quoted && "YWw".indexOf(letter) >= 0) {
        throw new IllegalArgumentException(
            "`" + letter + "` counts in weeks, and the year is `yyyy`");
      }
      if (!quoted
          && letter == 'S'
          && position > 0
          && !Character.isLetter(pattern.charAt(position - 1))) {
        while (end < pattern.length() && pattern.charAt(end) == 'S') {
          end++;
        }
        parser
            .appendPattern(plain.substring(appended))
            .appendFraction(ChronoField.NANO_OF_SECOND, 1, end - position, false);
        plain.append(pattern, position, end);
        appended = end;
      } else if (!quoted && (letter == '[' || letter == ']')) {
        parser.appendPattern(plain.substring(appended));
        if (letter == '[') {
          parser.optionalStart();
        } else {
          parser.optionalEnd();
        }
        plain.append(letter);
        appended = end;
      } else {
        plain.append(!quoted && letter == 'y' && !hasEra ? 'u' : letter);
      }
      position = end;
    }
    parser.appendPattern(plain.substring(appended));
    return plain.toString();
  }

  /** Microseconds since 1970, or {@link Timestamps#INVALID}. */
  public long parse(byte[] bytes, int start, int length) {
    return length > LONGEST_VALUE
        ? Timestamps.INVALID
        : parse(new String(bytes, start, length, UTF_8));
  }

  public long parse(String text) {
    try {
      TemporalAccessor parsed = parser.parse(text);
      ZoneId named = parsed.query(TemporalQueries.offset());
      named = named == null ? parsed.query(TemporalQueries.zone()) : named;
      return Values.micros(
          ZonedDateTime.of(date(parsed), time(parsed), named == null ? zone : named).toInstant());
    } catch (DateTimeException | ArithmeticException misfit) {
      return Timestamps.INVALID;
    }
  }

  /** A timestamp without a zone, or {@link Timestamps#INVALID}, as also for text that names one. */
  public long parseLocal(byte[] bytes, int start, int length) {
    return length > LONGEST_VALUE
        ? Timestamps.INVALID
        : parseLocal(new String(bytes, start, length, UTF_8));
  }

  public long parseLocal(String text) {
    try {
      TemporalAccessor parsed = parser.parse(text);
      return parsed.query(TemporalQueries.zone()) != null
          ? Timestamps.INVALID
          : Values.micros(date(parsed).atTime(time(parsed)));
    } catch (DateTimeException | ArithmeticException misfit) {
      return Timestamps.INVALID;
    }
  }

  /** Days since 1970, or {@link Timestamps#INVALID}. */
  public long parseDate(byte[] bytes, int start, int length) {
    return length > LONGEST_VALUE
        ? Timestamps.INVALID
        : parseDate(new String(bytes, start, length, UTF_8));
  }

  public long parseDate(String text) {
    try {
      return Math.toIntExact(date(parser.parse(text)).toEpochDay());
    } catch (DateTimeException | ArithmeticException misfit) {
      return Timestamps.INVALID;
    }
  }

  public String format(long micros) {
    return print(Values.instant(micros).atZone(zone));
  }

  public String formatDate(long days) {
    return print(LocalDate.ofEpochDay(days).atStartOfDay(zone));
  }

  private String print(ZonedDateTime time) {
    try {
      return printer.format(time);
    } catch (DateTimeException e) {
      throw new SegueException(
          "`" + time + "` does not fit the date pattern: " + e.getMessage(), e);
    }
  }

  private static LocalDate date(TemporalAccessor parsed) {
    LocalDate date = parsed.query(TemporalQueries.localDate());
    if (date != null) {
      return date;
    }
    for (ChronoField field : OTHER_DATE_FIELDS) {
      if (parsed.isSupported(field) && !parsed.isSupported(ChronoField.YEAR)) {
        throw new DateTimeException("no year");
      }
    }
    return LocalDate.of(
        part(parsed, ChronoField.YEAR, 1970),
        part(parsed, ChronoField.MONTH_OF_YEAR, 1),
        part(parsed, ChronoField.DAY_OF_MONTH, 1));
  }

  private static LocalTime time(TemporalAccessor parsed) {
    LocalTime time = parsed.query(TemporalQueries.localTime());
    if (time != null) {
      return time;
    }
    int hour =
        part(
            parsed,
            ChronoField.HOUR_OF_DAY,
            part(parsed, ChronoField.HOUR_OF_AMPM, 0)
                + 12 * part(parsed, ChronoField.AMPM_OF_DAY, 0));
    return LocalTime.of(
        hour,
        part(parsed, ChronoField.MINUTE_OF_HOUR, 0),
        part(parsed, ChronoField.SECOND_OF_MINUTE, 0),
        part(parsed, ChronoField.NANO_OF_SECOND, 0));
  }

  private static int part(TemporalAccessor parsed, ChronoField field, int otherwise) {
    return parsed.isSupported(field) ? parsed.get(field) : otherwise;
  }
}
