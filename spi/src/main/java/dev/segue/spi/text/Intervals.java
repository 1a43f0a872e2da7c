package dev.segue.spi.text;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.IntervalType.Unit;
import dev.segue.spi.vector.Values;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Period;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Intervals as the text that Spark reads and writes: {@code INTERVAL '1 02:30' DAY TO MINUTE}. */
public final class Intervals {
  private static final Pattern LITERAL =
      Pattern.compile("(?i)interval\\s+([+-]?)'([^']*)'\\s+(\\w+(?:\\s+to\\s+\\w+)?)");
  private static final Pattern FIELD = Pattern.compile("\\d{1,19}");
  private static final Pattern SECONDS = Pattern.compile("\\d{1,19}(\\.\\d{1,9})?");
  private static final int FRACTION_DIGITS = 6;

  private Intervals() {}

  public static String format(IntervalType type, long stored) {
    StringBuilder text = new StringBuilder(stored < 0 ? "INTERVAL '-" : "INTERVAL '");
    long rest = stored;
    for (Unit unit : type.units()) {
      long amount = Math.abs(rest / unit.length());
      rest %= unit.length();
      if (unit != type.start()) {
        text.append(separatorBefore(unit));
      }
      text.append(amount < 10 && unit.compareTo(Unit.DAY) > 0 ? "0" : "").append(amount);
    }
    if (type.end() == Unit.SECOND && rest != 0) {
      text.append(
          BigDecimal.valueOf(Math.abs(rest), FRACTION_DIGITS)
              .stripTrailingZeros()
              .toPlainString()
              .substring(1));
    }
    return text + "' " + type.qualifier().toUpperCase(Locale.ROOT);
  }

  /**
   * Parses a whole literal with a type's own fields, or only what stands between its quotes.
   *
   * @return months or microseconds, or {@link Numbers#INVALID}
   */
  public static long parse(IntervalType type, String text) {
    Matcher literal = LITERAL.matcher(text.strip());
    if (!literal.matches()) {
      return parseFields(type, text.strip());
    }
    long stored = parseFields(type, literal.group(2));
    if (stored == Numbers.INVALID
        || !literal.group(3).replaceAll("\\s+", " ").equalsIgnoreCase(type.qualifier())) {
      return Numbers.INVALID;
    }
    return literal.group(1).equals("-") ? held(type, BigDecimal.valueOf(-stored)) : stored;
  }

  /**
   * As {@link #parse}, but a file may also have a literal of other fields, or ISO 8601, if the type
   * holds its value.
   */
  public static long parseStored(IntervalType type, String text) {
    Matcher literal = LITERAL.matcher(text.strip());
    try {
      if (literal.matches()) {
        return TypeParser.parseType("interval " + literal.group(3)) instanceof IntervalType own
            ? convert(own, parse(own, text), type)
            : Numbers.INVALID;
      } else if (text.indexOf('P') >= 0 || text.indexOf('p') >= 0) {
        return Values.unbox(type, type.countsMonths() ? Period.parse(text) : Duration.parse(text));
      }
      return parseFields(type, text.strip());
    } catch (SegueException | DateTimeException | ArithmeticException misfit) {
      return Numbers.INVALID;
    }
  }

  private static long convert(IntervalType from, long stored, IntervalType to) {
    return from.countsMonths() == to.countsMonths() && to.holds(stored) ? stored : Numbers.INVALID;
  }

  private static long parseFields(IntervalType type, String text) {
    boolean negative = text.startsWith("-");
    int position = negative || text.startsWith("+") ? 1 : 0;
    BigDecimal total = BigDecimal.ZERO;
    Unit before = null;
    for (Unit unit : type.units()) {
      if (before != null && !text.startsWith(separatorBefore(unit), position++)) {
        return Numbers.INVALID;
      }
      Matcher digits =
          (unit == Unit.SECOND ? SECONDS : FIELD).matcher(text).region(position, text.length());
      if (!digits.lookingAt()) {
        return Numbers.INVALID;
      }
      BigDecimal part = new BigDecimal(digits.group()).multiply(BigDecimal.valueOf(unit.length()));
      if (before != null && part.compareTo(BigDecimal.valueOf(before.length())) >= 0) {
        return Numbers.INVALID;
      }
      total = total.add(part);
      position = digits.end();
      before = unit;
    }
    return position < text.length()
        ? Numbers.INVALID
        : held(type, negative ? total.negate() : total);
  }

  private static long held(IntervalType type, BigDecimal stored) {
    return stored.toBigInteger().bitLength() < Long.SIZE && type.holds(stored.longValue())
        ? stored.longValue()
        : Numbers.INVALID;
  }

  private static String separatorBefore(Unit unit) {
    return unit == Unit.MONTH ? "-" : unit == Unit.HOUR ? " " : ":";
  }
}
