package dev.segue.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.spi.text.Numbers;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** Tells which numbers a double holds without changing a digit. */
public final class ExactDoubles {
  /**
   * A double holds any number of at most this many digits, unless an exponent takes it out of
   * range.
   */
  public static final int ALWAYS_KEPT_DIGITS = 15;

  private static final int MOST_PRINTED_DIGITS = 18;
  private static final int LONGEST = 400;
  private static final double[] POWERS_OF_TEN = new double[23];

  static {
    for (int i = 0; i < POWERS_OF_TEN.length; i++) {
      POWERS_OF_TEN[i] = i == 0 ? 1 : 10 * POWERS_OF_TEN[i - 1];
    }
  }

  private ExactDoubles() {}

  /** Whether the nearest double, printed with as many digits as a number has, is that number. */
  public static boolean holds(byte[] bytes, int start, int length) {
    long unscaled = 0;
    int digits = 0;
    int scale = -1;
    for (int i = bytes[start] == '-' ? start + 1 : start; i < start + length; i++) {
      if (bytes[i] == '.') {
        scale = 0;
      } else if (bytes[i] < '0' || bytes[i] > '9' || digits == MOST_PRINTED_DIGITS) {
        return comparesEqual(bytes, start, length);
      } else {
        unscaled = unscaled * 10 + bytes[i] - '0';
        digits += unscaled == 0 ? 0 : 1;
        scale += scale < 0 ? 0 : 1;
      }
    }
    return (scale < POWERS_OF_TEN.length
            && (digits <= ALWAYS_KEPT_DIGITS
                || roundsTo(
                    unscaled, Math.max(0, scale), Numbers.parseDouble(bytes, start, length))))
        || comparesEqual(bytes, start, length);
  }

  /** Settles most doubles that a program printed in full, without a {@code BigDecimal}. */
  private static boolean roundsTo(long unscaled, int scale, double value) {
    double product = Math.abs(value) * POWERS_OF_TEN[scale];
    double lost = Math.fma(Math.abs(value), POWERS_OF_TEN[scale], -product);
    long whole = (long) product;
    return Math.abs((double) (whole - unscaled) + (product - (double) whole) + lost) < 0.5;
  }

  private static boolean comparesEqual(byte[] bytes, int start, int length) {
    double value = Numbers.parseDouble(bytes, start, length);
    if (length > LONGEST || !Double.isFinite(value)) {
      return false;
    }
    try {
      BigDecimal number = new BigDecimal(new String(bytes, start, length, UTF_8));
      MathContext asWritten = new MathContext(number.precision(), RoundingMode.HALF_EVEN);
      return BigDecimal.valueOf(value).compareTo(number) == 0
          || new BigDecimal(value).round(asWritten).compareTo(number) == 0
          || isPowerOfTwoRoundedUp(value, number);
    } catch (NumberFormatException hugeExponent) {
      return false;
    }
  }

  /**
   * Doubles lie twice as close below a power of two, so its shortest spelling may be rounded up, as
   * in {@code 5.960464477539063e-08}.
   */
  private static boolean isPowerOfTwoRoundedUp(double value, BigDecimal number) {
    MathContext up = new MathContext(number.precision(), RoundingMode.UP);
    return Math.abs(value) == Math.scalb(1.0, Math.getExponent(value))
        && new BigDecimal(value).round(up).compareTo(number) == 0;
  }
}
