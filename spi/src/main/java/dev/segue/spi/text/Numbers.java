package dev.segue.spi.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.Primitive;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/**
 * Numbers and booleans as the text that Spark's ANSI cast reads and writes. Spaces around a value
 * are ignored.
 *
 * <p>Parsing does not throw, and ordinary values allocate nothing. Every long and double is some
 * text's value, so a failure looks like the least long or NaN, and a second call tells them apart:
 *
 * <pre>{@code
 * long value = Numbers.parseLong(bytes, start, length);
 * if (value == Numbers.INVALID && !Numbers.isLong(bytes, start, length)) { ... }
 * }</pre>
 */
public final class Numbers {
  /** What parsing gives for text that is no long, compact decimal or boolean. */
  public static final long INVALID = Long.MIN_VALUE;

  private static final long[] POWERS_OF_TEN = new long[19];
  private static final int MOST_EXACT_DIGITS = 18;
  private static final int NO_EXPONENT = Integer.MIN_VALUE;
  private static final int EXPONENT_CAP = 1_000_000_000;
  private static final int PLAIN_FRACTION_DIGITS = 8;

  static {
    POWERS_OF_TEN[0] = 1;
    for (int i = 1; i < POWERS_OF_TEN.length; i++) {
      POWERS_OF_TEN[i] = POWERS_OF_TEN[i - 1] * 10;
    }
  }

  private Numbers() {}

  /** For an exponent from 0 to 18. */
  public static long powerOfTen(int exponent) {
    return POWERS_OF_TEN[exponent];
  }

  public static long parseLong(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return parseLong(bytes, 0, bytes.length);
  }

  /** Parses digits with an optional sign, or gives {@link #INVALID}. */
  public static long parseLong(byte[] bytes, int start, int length) {
    int from = Ascii.trimStart(bytes, start, start + length);
    int end = Ascii.trimEnd(bytes, from, start + length);
    long negated = negatedDigits(bytes, Ascii.skipSign(bytes, from, end), end);
    if (negated > 0) {
      return INVALID;
    }
    return bytes[from] == '-' ? negated : -negated;
  }

  /** Whether text is a long, the least one included. */
  public static boolean isLong(byte[] bytes, int start, int length) {
    int from = Ascii.trimStart(bytes, start, start + length);
    int end = Ascii.trimEnd(bytes, from, start + length);
    long negated = negatedDigits(bytes, Ascii.skipSign(bytes, from, end), end);
    return negated <= 0 && (negated != Long.MIN_VALUE || bytes[from] == '-');
  }

  /**
   * Counts downwards, where there is room for the least long. Gives 1 for anything else than digits
   * in range.
   */
  private static long negatedDigits(byte[] bytes, int from, int end) {
    long value = from == end ? 1 : 0;
    for (int i = from; i < end; i++) {
      int digit = bytes[i] - '0';
      if (digit < 0
          || digit > 9
          || value < Long.MIN_VALUE / 10
          || value * 10 < Long.MIN_VALUE + digit) {
        return 1;
      }
      value = value * 10 - digit;
    }
    return value;
  }

  public static double parseDouble(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return parseDouble(bytes, 0, bytes.length);
  }

  /** Parses to the nearest double, or gives NaN; see {@link #isDouble}. */
  public static double parseDouble(byte[] bytes, int start, int length) {
    int end = start + length;
    int first = Ascii.skipSign(bytes, start, end);
    long digits = 0;
    int point = -1;
    int position = first;
    for (; position < end; position++) {
      int digit = bytes[position] - '0';
      if (digit >= 0 && digit <= 9) {
        digits = digits * 10 + digit;
      } else if (bytes[position] == '.' && point < 0) {
        point = position;
      } else {
        break;
      }
    }
    int count = position - first - (point < 0 ? 0 : 1);
    int exponent = exponent(bytes, position, end);
    if (count > 0
        && exponent != NO_EXPONENT
        && (count <= 19 || count - leadingZeros(bytes, first, position) <= 19)) {
      double value = toDouble(digits, exponent - (point < 0 ? 0 : position - point - 1));
      if (!Double.isNaN(value)) {
        return bytes[start] == '-' ? -value : value;
      }
    }
    return parseUnusual(bytes, start, length, Primitive.DOUBLE);
  }

  /**
   * Rounds {@code digits * 10^exponent}, or gives NaN if that takes {@link #parseDouble}. The
   * digits are unsigned.
   */
  public static double toDouble(long digits, int exponent) {
    return DecimalToDouble.convert(digits, exponent);
  }

  /** Parses to the nearest float, or gives NaN; see {@link #isDouble}. */
  public static float parseFloat(byte[] bytes, int start, int length) {
    double value = parseDouble(bytes, start, length);
    // Rounding twice goes wrong only from a double that lies halfway between two floats.
    boolean halfway = (Double.doubleToRawLongBits(value) & 0x1fff_ffff) == 0x1000_0000;
    boolean subnormal = value != 0 && Math.abs(value) < Float.MIN_NORMAL;
    return (float)
        (halfway || subnormal ? parseUnusual(bytes, start, length, Primitive.FLOAT) : value);
  }

  /** Whether text is a double or float, {@code NaN} included. */
  public static boolean isDouble(byte[] bytes, int start, int length) {
    int from = Ascii.trimStart(bytes, start, start + length);
    int end = Ascii.trimEnd(bytes, from, start + length);
    return Ascii.spells(bytes, Ascii.skipSign(bytes, from, end), end, "nan")
        || !Double.isNaN(parseDouble(bytes, start, length));
  }

  private static double parseUnusual(byte[] bytes, int start, int length, Primitive type) {
    int from = Ascii.trimStart(bytes, start, start + length);
    int end = Ascii.trimEnd(bytes, from, start + length);
    int first = Ascii.skipSign(bytes, from, end);
    if (Ascii.spells(bytes, first, end, "inf") || Ascii.spells(bytes, first, end, "infinity")) {
      return bytes[from] == '-' ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
    }
    if (first == end || !(Ascii.isDigit(bytes[first]) || bytes[first] == '.')) {
      return Double.NaN;
    }
    try {
      String text = Ascii.string(bytes, from, end);
      return type == Primitive.FLOAT ? Float.parseFloat(text) : Double.parseDouble(text);
    } catch (NumberFormatException notANumber) {
      return Double.NaN;
    }
  }

  private static int leadingZeros(byte[] bytes, int from, int end) {
    int zeros = 0;
    for (int i = from; i < end && (bytes[i] == '0' || bytes[i] == '.'); i++) {
      zeros += bytes[i] == '0' ? 1 : 0;
    }
    return zeros;
  }

  /**
   * The exponent that makes up the rest of a number: zero if nothing is left, and capped if it is
   * huge.
   */
  private static int exponent(byte[] bytes, int from, int end) {
    if (from == end) {
      return 0;
    }
    int first = Ascii.skipSign(bytes, from + 1, end);
    if ((bytes[from] | 0x20) != 'e' || first == end || Ascii.skipDigits(bytes, first, end) != end) {
      return NO_EXPONENT;
    }
    long value = 0;
    for (int i = first; i < end; i++) {
      value = Math.min(EXPONENT_CAP, value * 10 + bytes[i] - '0');
    }
    return (int) (bytes[from + 1] == '-' ? -value : value);
  }

  /**
   * Parses the unscaled value of a decimal of at most 18 digits, rounded half up, or gives {@link
   * #INVALID}.
   */
  public static long parseCompactDecimal(byte[] bytes, int start, int length, DecimalType type) {
    int end = start + length;
    int first = Ascii.skipSign(bytes, start, end);
    int point = Ascii.skipDigits(bytes, first, end);
    int fraction = point < end && bytes[point] == '.' ? point + 1 : point;
    if (point > first
        && point - first <= type.precision() - type.scale()
        && end - fraction <= type.scale()
        && Ascii.skipDigits(bytes, fraction, end) == end) {
      long unscaled = 0;
      for (int i = first; i < end; i++) {
        unscaled = i == point ? unscaled : unscaled * 10 + bytes[i] - '0';
      }
      unscaled *= POWERS_OF_TEN[type.scale() - (end - fraction)];
      return bytes[start] == '-' ? -unscaled : unscaled;
    }
    BigDecimal value = parseDecimal(bytes, start, length, type);
    return value == null ? INVALID : value.unscaledValue().longValue();
  }

  public static @Nullable BigDecimal parseDecimal(String text, DecimalType type) {
    byte[] bytes = text.getBytes(UTF_8);
    return parseDecimal(bytes, 0, bytes.length, type);
  }

  /**
   * Parses a decimal at a type's scale, rounded half up. Neither a huge exponent nor a long run of
   * digits makes it slow.
   *
   * @return null if the text is no number, or does not fit
   */
  public static @Nullable BigDecimal parseDecimal(
      byte[] bytes, int start, int length, DecimalType type) {
    int from = Ascii.trimStart(bytes, start, start + length);
    int end = Ascii.trimEnd(bytes, from, start + length);
    int first = Ascii.skipSign(bytes, from, end);
    int point = Ascii.skipDigits(bytes, first, end);
    int last = point < end && bytes[point] == '.' ? Ascii.skipDigits(bytes, point + 1, end) : point;
    int count = last - first - (last > point ? 1 : 0);
    int exponent = exponent(bytes, last, end);
    if (count == 0 || exponent == NO_EXPONENT) {
      return null;
    }
    int zeros = leadingZeros(bytes, first, last);
    long kept = (long) point - first - zeros + exponent + type.scale();
    if (zeros == count || kept < 0) {
      return BigDecimal.valueOf(0, type.scale());
    }
    if (kept > type.precision()) {
      return null;
    }
    char[] digits = new char[(int) kept + 1];
    for (int i = 0; i < digits.length; i++) {
      int position = first + zeros + i < point ? first + zeros + i : first + zeros + i + 1;
      digits[i] = position < last ? (char) bytes[position] : '0';
    }
    BigDecimal value =
        new BigDecimal(digits)
            .scaleByPowerOfTen(-type.scale() - 1)
            .setScale(type.scale(), RoundingMode.HALF_UP);
    if (value.precision() > type.precision()) {
      return null;
    }
    return bytes[from] == '-' ? value.negate() : value;
  }

  public static long parseBoolean(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return parseBoolean(bytes, 0, bytes.length);
  }

  /**
   * Gives 1 for true, t, yes, y and 1, and 0 for their opposites, in any letter case; else {@link
   * #INVALID}.
   */
  public static long parseBoolean(byte[] bytes, int start, int length) {
    int from = Ascii.trimStart(bytes, start, start + length);
    int end = Ascii.trimEnd(bytes, from, start + length);
    if (end - from == 1) {
      return switch (bytes[from]) {
        case 't', 'T', 'y', 'Y', '1' -> 1;
        case 'f', 'F', 'n', 'N', '0' -> 0;
        default -> INVALID;
      };
    }
    if (Ascii.spells(bytes, from, end, "true") || Ascii.spells(bytes, from, end, "yes")) {
      return 1;
    }
    return Ascii.spells(bytes, from, end, "false") || Ascii.spells(bytes, from, end, "no")
        ? 0
        : INVALID;
  }

  public static void formatLong(long value, ByteWriter out) {
    formatDecimal(value, 0, out);
  }

  /** Writes a compact decimal with all the digits of its scale, and no exponent. */
  public static void formatDecimal(long unscaled, int scale, ByteWriter out) {
    if (unscaled == Long.MIN_VALUE) {
      out.write(BigDecimal.valueOf(unscaled, scale).toPlainString().getBytes(UTF_8));
      return;
    }
    if (unscaled < 0) {
      out.writeByte('-');
    }
    long size = Math.abs(unscaled);
    long whole = scale == 0 ? size : size / POWERS_OF_TEN[scale];
    Ascii.writeDigits(whole, digitCount(whole), out);
    if (scale > 0) {
      out.writeByte('.');
      Ascii.writeDigits(size, scale, out);
    }
  }

  /** As a cast to string: {@code 12.5}, {@code 1.0E7}, {@code NaN}. */
  public static String formatDouble(double value) {
    ByteWriter out = new ByteWriter(32);
    formatDouble(value, out);
    return Ascii.string(out.array(), 0, out.size());
  }

  public static void formatDouble(double value, ByteWriter out) {
    double size = Math.abs(value);
    long unscaled = Math.round(value * 1e8);
    // No two numbers of at most 15 digits share a double, so one that reads back is the shortest.
    if (size >= 1e-3 && size < 1e7 && unscaled / 1e8 == value) {
      int scale = PLAIN_FRACTION_DIGITS;
      while (scale > 1 && unscaled % 10 == 0) {
        unscaled /= 10;
        scale--;
      }
      formatDecimal(unscaled, scale, out);
    } else {
      out.write(Double.toString(value).getBytes(UTF_8));
    }
  }

  public static String formatFloat(float value) {
    return Float.toString(value);
  }

  public static void formatFloat(float value, ByteWriter out) {
    out.write(formatFloat(value).getBytes(UTF_8));
  }

  static int digitCount(long size) {
    int count = 1;
    while (count <= MOST_EXACT_DIGITS && size >= POWERS_OF_TEN[count]) {
      count++;
    }
    return count;
  }
}
