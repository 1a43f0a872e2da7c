package dev.segue.formats.conversion;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.formats.time.TimeFormats;
import dev.segue.formats.time.TimeParser;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.text.Intervals;
import dev.segue.spi.text.Numbers;
import dev.segue.spi.text.Timestamps;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.Widening;
import dev.segue.spi.vector.StructValue;
import dev.segue.spi.vector.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Converts scalars from a stored type to a column's: between numbers, from text that spells a
 * value, and to text or a wider type where nothing is lost. It works on the objects of {@link
 * Vector#value}, so it is for files whose schema drifted, not for the ordinary path.
 */
public final class Conversions {
  private static final int LONGEST_QUOTED = 100;

  private static final TimeParser TIMES = new TimeParser(TimeFormats.DEFAULT);

  private Conversions() {}

  /** Whether some values of one scalar type fit another type. */
  public static boolean exists(DataType from, DataType to) {
    if (from.equals(to) || from == Primitive.VOID) {
      return true;
    } else if (from.isNested() || to.isNested() || to == Primitive.VOID) {
      return false;
    } else if (to == Primitive.STRING) {
      return !(from instanceof IntervalType);
    } else if (to instanceof IntervalType interval) {
      return from == Primitive.STRING
          || from == storageOf(interval)
          || (from instanceof IntervalType stored
              && stored.countsMonths() == interval.countsMonths());
    }
    return from == Primitive.STRING
        || (from.isNumeric() && to.isNumeric())
        || (from == Primitive.DATE && to.isTimestamp())
        || keepsStoredForm(from, to);
  }

  /** The number as which Parquet and Avro store an interval. */
  public static DataType storageOf(IntervalType type) {
    return type.countsMonths() ? Primitive.INT : Primitive.BIGINT;
  }

  /** Whether every value of one type is stored in a vector exactly as it is for another. */
  public static boolean keepsStoredForm(DataType from, DataType to) {
    if (from instanceof DecimalType narrow && to instanceof DecimalType wide) {
      return narrow.scale() == wide.scale()
          && narrow.precision() <= wide.precision()
          && narrow.isCompact() == wide.isCompact();
    } else if (to instanceof IntervalType wide) {
      return from instanceof IntervalType narrow
          ? narrow.countsMonths() == wide.countsMonths() && narrow.resolution() >= wide.resolution()
          : from == storageOf(wide) && wide.resolution() == 1;
    } else if (from instanceof IntervalType interval) {
      return keepsStoredForm(storageOf(interval), to);
    }
    return from.equals(to)
        || (from == Primitive.FLOAT && to == Primitive.DOUBLE)
        || (from.isTimestamp() && to.isTimestamp())
        || (from.isIntegral() && to.isIntegral() && Widening.ofNumbers(from, to) == to);
  }

  /** The value in a type for which a conversion {@link #exists}, or null if it does not fit. */
  public static @Nullable Object convert(Object value, DataType to) {
    if (to == Primitive.STRING) {
      return value instanceof byte[] bytes ? decode(bytes) : spell(value);
    } else if (to instanceof IntervalType interval) {
      return interval(value, interval);
    } else if (value instanceof String text) {
      return parse(text.getBytes(UTF_8), to);
    } else if (value instanceof Number number) {
      return to.isFloating() ? floating(number, to) : exact(number, to);
    } else if (value instanceof LocalDate date && to.isTimestamp()) {
      return parse(spell(date).getBytes(UTF_8), to);
    }
    return value;
  }

  /**
   * A value of one type as another, for which a conversion {@link #exists}. It throws if it does
   * not fit.
   */
  public static Object require(Object value, DataType from, DataType to) {
    if (from.equals(to)) {
      return value;
    } else if (from.isTimestamp() && to.isTimestamp()) {
      return Values.box(to, Values.unbox(from, value));
    }
    Object converted = convert(value, to);
    if (converted == null) {
      throw new SegueException(misfit(value, to));
    }
    return converted;
  }

  /** The error for types between which there is no conversion. */
  public static SegueException mismatch(DataType stored, DataType wanted) {
    return new SegueException(
        "it is stored as "
            + stored
            + ", which cannot be read as "
            + wanted
            + ". Give it a type that fits in `schema`, or leave it out.");
  }

  /** The message for a value that {@link #convert} refused. */
  public static String misfit(Object value, DataType to) {
    String text = spell(value);
    return "`"
        + (text.length() > LONGEST_QUOTED ? text.substring(0, LONGEST_QUOTED) + "..." : text)
        + "` does not fit "
        + to;
  }

  /** A value of any type as JSON, with binary in Base64, to stand for a rejected record. */
  public static String describe(@Nullable Object value) {
    StringJoiner parts =
        value instanceof List<?>
            ? new StringJoiner(",", "[", "]")
            : new StringJoiner(",", "{", "}");
    if (value instanceof StructValue struct) {
      for (int i = 0; i < struct.values().size(); i++) {
        if (struct.values().get(i) != null) {
          parts.add(quote(struct.type().name(i)) + ":" + describe(struct.values().get(i)));
        }
      }
    } else if (value instanceof Map<?, ?> map) {
      map.forEach((key, entry) -> parts.add(quote(spell(key)) + ":" + describe(entry)));
    } else if (value instanceof List<?> list) {
      list.forEach(element -> parts.add(describe(element)));
    } else if (value == null) {
      return "null";
    } else {
      boolean bare =
          value instanceof Boolean
              || (value instanceof Number number && Double.isFinite(number.doubleValue()));
      return bare ? spell(value) : quote(spell(value));
    }
    return parts.toString();
  }

  private static String quote(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < ' ') {
        quoted.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else {
        quoted.append(c == '"' || c == '\\' ? "\\" : "").append(c);
      }
    }
    return quoted.append('"').toString();
  }

  private static String spell(Object value) {
    if (value instanceof byte[] bytes) {
      return Base64.getEncoder().encodeToString(bytes);
    }
    return value instanceof BigDecimal decimal ? decimal.toPlainString() : value.toString();
  }

  private static @Nullable String decode(byte[] bytes) {
    String text = new String(bytes, UTF_8);
    return Arrays.equals(text.getBytes(UTF_8), bytes) ? text : null;
  }

  private static @Nullable Object parse(byte[] text, DataType to) {
    int length = text.length;
    if (to instanceof DecimalType decimal) {
      return Numbers.parseDecimal(text, 0, length, decimal);
    } else if (to.isFloating()) {
      return Numbers.isDouble(text, 0, length)
          ? floating(Numbers.parseDouble(text, 0, length), to)
          : null;
    } else if (to.isIntegral()) {
      return Numbers.isLong(text, 0, length) ? exact(Numbers.parseLong(text, 0, length), to) : null;
    } else if (to == Primitive.BINARY) {
      return text;

    } else if (to == Primitive.BOOLEAN) {
      long truth = Numbers.parseBoolean(text, 0, length);
      return truth == Numbers.INVALID ? null : Values.box(to, truth);
    }
    long time =
        to == Primitive.DATE
            ? TIMES.date(text, 0, length)
            : to == Primitive.TIMESTAMP
                ? TIMES.timestamp(text, 0, length)
                : TIMES.localTimestamp(text, 0, length);
    return time == Timestamps.INVALID ? null : Values.box(to, time);
  }

  private static @Nullable Object interval(Object value, IntervalType to) {
    long stored =
        value instanceof String text
            ? Intervals.parseStored(to, text)
            : value instanceof Number number
                ? number.longValue()
                : Values.unbox(to.withAllFields(), value);
    return stored != Numbers.INVALID && to.holds(stored) ? Values.box(to, stored) : null;
  }

  private static @Nullable Object floating(Number number, DataType to) {
    boolean overflows =
        to == Primitive.FLOAT
            && Double.isFinite(number.doubleValue())
            && Float.isInfinite(number.floatValue());
    return overflows ? null : number;
  }

  /** A decimal is rounded to its scale, as one in text is; a whole number must be exact. */
  private static @Nullable Object exact(Number number, DataType to) {
    if (!Double.isFinite(number.doubleValue())) {
      return null;
    }
    BigDecimal value =
        number instanceof BigDecimal decimal
            ? decimal
            : number instanceof Double && to.isIntegral()
                ? new BigDecimal(number.doubleValue())
                : new BigDecimal(number.toString());
    if (to instanceof DecimalType decimal) {
      BigDecimal scaled = value.setScale(decimal.scale(), RoundingMode.HALF_UP);
      return scaled.precision() <= decimal.precision() ? scaled : null;
    }
    long whole = value.longValue();
    return value.compareTo(BigDecimal.valueOf(whole)) == 0 && Values.fits(to, whole)
        ? Values.box(to, whole)
        : null;
  }
}
