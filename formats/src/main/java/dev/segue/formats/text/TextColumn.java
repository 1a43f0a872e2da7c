package dev.segue.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.formats.time.TimeParser;
import dev.segue.spi.text.Intervals;
import dev.segue.spi.text.Numbers;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.BytesBuilder;
import dev.segue.spi.vector.DoubleBuilder;
import dev.segue.spi.vector.LongBuilder;
import dev.segue.spi.vector.Values;
import dev.segue.spi.vector.VectorBuilder;
import dev.segue.spi.vector.WideDecimalBuilder;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** Appends text to a column of a type that is not nested. */
public final class TextColumn {
  private static final DecimalType WHOLE_WITH_FRACTION = new DecimalType(38, 19);
  private static final String TIME_OF_DAY = "lose its time of day";

  private final String name;
  private final DataType type;
  private final VectorBuilder builder;
  private final TimeParser times;
  private final TypeOrigin origin;

  /** The name is for messages. */
  public TextColumn(String name, VectorBuilder builder, TimeParser times, TypeOrigin origin) {
    this.origin = origin;
    this.name = name;
    this.type = builder.type();
    this.builder = builder;
    this.times = times;
  }

  /**
   * Appends the value that some UTF-8 spells.
   *
   * @return false, with nothing appended, if it spells no value of the column's type, or one that
   *     {@link #wouldChange}
   */
  public boolean append(byte[] bytes, int start, int length) {
    return (type == Primitive.TIMESTAMP
            && appendIfValid(times.commonTimestamp(bytes, start, length)))
        || appendAny(bytes, start, length);
  }

  private boolean appendAny(byte[] bytes, int start, int length) {
    if (!(type instanceof Primitive primitive)) {
      return type instanceof IntervalType interval
          ? appendIfValid(Intervals.parseStored(interval, new String(bytes, start, length, UTF_8)))
          : type instanceof DecimalType decimal && appendDecimal(bytes, start, length, decimal);
    }
    if (lossBySpelling(primitive, bytes, start, length) != null) {
      return false;
    }
    return switch (primitive) {
      case STRING -> {
        ((BytesBuilder) builder).append(bytes, start, length);
        yield true;
      }
      case TINYINT, SMALLINT, INT, BIGINT -> appendWhole(bytes, start, length);
      case DOUBLE ->
          appendFloating(Numbers.parseDouble(bytes, start, length), bytes, start, length);
      case FLOAT -> appendFloating(Numbers.parseFloat(bytes, start, length), bytes, start, length);
      case BOOLEAN -> appendIfValid(Numbers.parseBoolean(bytes, start, length));
      case TIMESTAMP -> appendIfValid(times.timestamp(bytes, start, length));
      case DATE -> appendIfValid(times.date(bytes, start, length));
      case BINARY -> appendBase64(bytes, start, length);
      case TIMESTAMP_NTZ -> appendIfValid(times.localTimestamp(bytes, start, length));
      case VOID -> false;
    };
  }

  /** Says that a value does not fit, and what would make it. */
  public String misfit(byte[] bytes, int start, int length) {
    return "column `"
        + name
        + "`: "
        + Excerpts.of(bytes, start, length)
        + " does not fit "
        + type
        + "."
        + advice(bytes, start, length);
  }

  /** Whether a value is refused only because a type that nobody declared would change it. */
  public boolean wouldChange(byte[] bytes, int start, int length) {
    return loss(bytes, start, length) != null;
  }

  private @Nullable String loss(byte[] bytes, int start, int length) {
    if (type == Primitive.DOUBLE
        && isRounded(Numbers.parseDouble(bytes, start, length), bytes, start, length)) {
      return "lose digits";
    }
    return type instanceof Primitive primitive
        ? lossBySpelling(primitive, bytes, start, length)
        : null;
  }

  private @Nullable String lossBySpelling(
      Primitive primitive, byte[] bytes, int start, int length) {
    if (primitive == Primitive.DATE
        && origin != TypeOrigin.DECLARED
        && times.losesTimeOfDay(bytes, start, length)) {
      return TIME_OF_DAY;
    }
    return origin == TypeOrigin.INFERRED
        ? Losses.ofSpelling(primitive, bytes, start, length, times)
        : null;
  }

  private boolean isRounded(double value, byte[] bytes, int start, int length) {
    return origin == TypeOrigin.INFERRED && Losses.isRounded(value, bytes, start, length);
  }

  private String advice(byte[] bytes, int start, int length) {
    String loss = loss(bytes, start, length);
    if (loss != null) {
      return (origin == TypeOrigin.INFERRED ? " The type was inferred, and the value" : " It")
          + " would "
          + loss
          + ". In `schema`, declare the column as `"
          + (loss.equals(TIME_OF_DAY) ? Primitive.TIMESTAMP : Primitive.STRING)
          + "` to keep the value, or as `"
          + type
          + "` to convert it.";
    } else if (type == Primitive.TIMESTAMP) {
      String doubt = times.doubtAbout(bytes, start, length);
      return doubt != null
          ? " " + doubt
          : patternAdvice("timestampFormat", times.formats().timestampFormat(), " HH:mm");
    } else if (type == Primitive.TIMESTAMP_NTZ) {
      return " It takes a date and a time with no zone, in ISO 8601 or by `timestampFormat`. For a value with a zone, or a count since 1970, use `timestamp`.";
    } else if (type == Primitive.DATE) {
      return patternAdvice("dateFormat", times.formats().dateFormat(), "");
    }
    return type == Primitive.BINARY
        ? " Binary values are written in Base64."
        : " Correct the value, or give the column another type in `schema`.";
  }

  private static String patternAdvice(String option, @Nullable String pattern, String time) {
    return pattern != null
        ? " It does not match `" + option + "`, which is `" + pattern + "`."
        : " Only ISO 8601 is read without a pattern, since day and month are never guessed: set `"
            + option
            + "`, such as `dd/MM/yyyy"
            + time
            + "` or `MM/dd/yyyy"
            + time
            + "`.";
  }

  private boolean appendIfValid(long value) {
    if (value == Numbers.INVALID) {
      return false;
    }
    ((LongBuilder) builder).append(value);
    return true;
  }

  /** Takes {@code 12.0} and {@code 1.2e1} too, which is how pandas and spreadsheets write 12. */
  private boolean appendWhole(byte[] bytes, int start, int length) {
    long value = Numbers.parseLong(bytes, start, length);
    if (value == Numbers.INVALID) {
      BigDecimal exact = Numbers.parseDecimal(bytes, start, length, WHOLE_WITH_FRACTION);
      if (exact == null
          || exact.compareTo(BigDecimal.valueOf(exact.longValue())) != 0
          || lostFraction(exact.longValue(), bytes, start, length)) {
        return false;
      }
      value = exact.longValue();
    }
    if (!Values.fits(type, value)) {
      return false;
    }
    ((LongBuilder) builder).append(value);
    return true;
  }

  /** Whether text such as {@code 1e-30} came out whole only because parsing rounded it. */
  private static boolean lostFraction(long whole, byte[] bytes, int start, int length) {
    int written = 0;
    for (int i = start; i < start + length && bytes[i] != 'e' && bytes[i] != 'E'; i++) {
      written += bytes[i] > '0' && bytes[i] <= '9' ? 1 : 0;
    }
    // Rounding always leaves fewer digits other than zero.
    int kept = 0;
    for (long rest = whole; rest != 0; rest /= 10) {
      kept += rest % 10 == 0 ? 0 : 1;
    }
    return kept < written;
  }

  private boolean appendFloating(double value, byte[] bytes, int start, int length) {
    if (Double.isNaN(value)
        ? !Numbers.isDouble(bytes, start, length)
        : isRounded(value, bytes, start, length)) {
      return false;
    }
    ((DoubleBuilder) builder).append(value);
    return true;
  }

  private boolean appendDecimal(byte[] bytes, int start, int length, DecimalType decimal) {
    if (decimal.isCompact()) {
      return appendIfValid(Numbers.parseCompactDecimal(bytes, start, length, decimal));
    }
    BigDecimal value = Numbers.parseDecimal(bytes, start, length, decimal);
    if (value == null) {
      return false;
    }
    ((WideDecimalBuilder) builder).append(value);
    return true;
  }

  private boolean appendBase64(byte[] bytes, int start, int length) {
    try {
      ((BytesBuilder) builder)
          .append(Base64.getDecoder().decode(Arrays.copyOfRange(bytes, start, start + length)));
      return true;
    } catch (IllegalArgumentException notBase64) {
      return false;
    }
  }
}
