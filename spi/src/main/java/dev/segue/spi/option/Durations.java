package dev.segue.spi.option;

import dev.segue.spi.vector.Values;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Durations as people write them: {@code 500ms}, {@code 10 minutes}, {@code 1 hour 30 minutes} or
 * {@code PT10M}.
 */
public final class Durations {
  private static final Pattern PART =
      Pattern.compile("\\G\\s*(\\d{1,18}(?:\\.\\d{1,9})?)\\s*([a-z]+)");
  private static final List<String> SHORT_UNITS = List.of("d", "h", "m", "s", "ms", "us");

  private Durations() {}

  /** Reads a duration that is not negative, or throws {@link IllegalArgumentException}. */
  public static Duration parse(String text) {
    String lower = text.strip().toLowerCase(Locale.ROOT);
    if (lower.equals("0")) {
      return Duration.ZERO;
    }
    if (lower.startsWith("p") && !lower.contains("-")) {
      try {
        return Duration.parse(lower);
      } catch (DateTimeParseException e) {
        throw new IllegalArgumentException(text, e);
      }
    }
    String parts = lower.startsWith("interval ") ? lower.substring("interval ".length()) : lower;
    BigDecimal micros = BigDecimal.ZERO;
    int end = 0;
    for (Matcher part = PART.matcher(parts); part.find(); end = part.end()) {
      micros =
          micros.add(
              new BigDecimal(part.group(1)).multiply(BigDecimal.valueOf(microsIn(part.group(2)))));
    }
    if (end == 0 || end != parts.length() || micros.toBigInteger().bitLength() > Long.SIZE - 3) {
      throw new IllegalArgumentException(text);
    }
    return Duration.of(micros.longValue(), ChronoUnit.MICROS);
  }

  /** The shortest spelling in one unit: {@code 90m}. */
  public static String format(Duration duration) {
    long micros = Values.micros(duration);
    for (String unit : SHORT_UNITS) {
      if (micros != 0 && micros % microsIn(unit) == 0) {
        return micros / microsIn(unit) + unit;
      }
    }
    return "0s";
  }

  private static long microsIn(String unit) {
    return switch (unit) {
      case "us", "microsecond", "microseconds" -> 1L;
      case "ms", "millisecond", "milliseconds" -> 1_000L;
      case "s", "sec", "secs", "second", "seconds" -> 1_000_000L;
      case "m", "min", "mins", "minute", "minutes" -> 60_000_000L;
      case "h", "hour", "hours" -> 3_600_000_000L;
      case "d", "day", "days" -> 86_400_000_000L;
      case "w", "week", "weeks" -> 604_800_000_000L;
      default -> throw new IllegalArgumentException(unit);
    };
  }
}
