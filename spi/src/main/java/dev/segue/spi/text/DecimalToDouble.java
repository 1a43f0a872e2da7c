package dev.segue.spi.text;

import java.math.BigInteger;

/**
 * Rounds {@code digits * 10^exponent} to the nearest double: by one exact operation where that is
 * enough (Clinger), and else by a 128-bit product (Eisel and Lemire).
 */
final class DecimalToDouble {
  private static final int LEAST_EXPONENT = -325;
  private static final int GREATEST_EXPONENT = 308;
  private static final double[] EXACT_POWERS = {
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,
    1e17, 1e18, 1e19, 1e20, 1e21, 1e22
  };

  private DecimalToDouble() {}

  /**
   * Converts unsigned digits.
   *
   * @return NaN in the rare case that only arbitrary precision can decide
   */
  static double convert(long digits, int exponent) {
    if (digits >>> 53 == 0 && exponent >= -22 && exponent <= 22) {
      return exponent < 0 ? digits / EXACT_POWERS[-exponent] : digits * EXACT_POWERS[exponent];
    }
    if (digits == 0) {
      return 0;
    }
    return exponent < LEAST_EXPONENT || exponent > GREATEST_EXPONENT
        ? Double.NaN
        : multiply(digits, exponent);
  }

  private static double multiply(long digits, int exponent) {
    int shift = Long.numberOfLeadingZeros(digits);
    long normal = digits << shift;
    long power = Powers.LEADING_BITS[exponent - LEAST_EXPONENT];
    // Both factors have their top bit set, which makes this the unsigned product's upper half.
    long upper = Math.multiplyHigh(normal, power) + normal + power;
    int top = (int) (upper >>> 63);
    long mantissa = upper >>> (top + 9);
    long dropped = upper & 0x1ff;
    if (dropped == 0x1ff || (dropped == 0 && (mantissa & 3) == 1)) {
      return Double.NaN;
    }
    long biased = ((217_706L * exponent) >> 16) + 1086 - shift + top;
    // A carry out of the mantissa moves into the exponent, as it should.
    long bits = ((biased - 1) << 52) + ((mantissa + 1) >>> 1);
    return biased < 1 || biased > 2045 ? Double.NaN : Double.longBitsToDouble(bits);
  }

  /** The first 64 bits of each power of ten, rounded down. Most inputs never load them. */
  private static final class Powers {
    static final long[] LEADING_BITS = new long[GREATEST_EXPONENT - LEAST_EXPONENT + 1];

    static {
      BigInteger five = BigInteger.valueOf(5);
      BigInteger power = BigInteger.ONE;
      for (int exponent = 0; exponent <= -LEAST_EXPONENT; exponent++) {
        if (exponent <= GREATEST_EXPONENT) {
          LEADING_BITS[exponent - LEAST_EXPONENT] =
              power.shiftLeft(64 - power.bitLength()).longValue();
        }
        if (exponent > 0) {
          LEADING_BITS[-exponent - LEAST_EXPONENT] =
              BigInteger.ONE.shiftLeft(63 + power.bitLength()).divide(power).longValue();
        }
        power = power.multiply(five);
      }
    }

    private Powers() {}
  }
}
