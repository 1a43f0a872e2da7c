package dev.segue.expressions.kernel;

import dev.segue.spi.text.Numbers;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.WideDecimalVector;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Spark's rules for decimal types, and access to decimals however they are stored. */
public final class Decimals {
  private static final int LEAST_KEPT_SCALE = 6;

  /** The greatest power of ten that is a long. */
  private static final int MOST_SHIFT = 18;

  private Decimals() {}

  /** The scale of a decimal type, and zero for any other. */
  public static int scaleOf(DataType type) {
    return type instanceof DecimalType decimal ? decimal.scale() : 0;
  }

  /** A value of a whole-number or decimal vector. */
  static BigDecimal at(Vector vector, int row) {
    return vector instanceof LongVector longs
        ? BigDecimal.valueOf(longs.values()[row], scaleOf(vector.type()))
        : ((WideDecimalVector) vector).values()[row];
  }

  /**
   * A whole-number or decimal vector's values as they would be stored at a scale. It is null if one
   * would be rounded, or does not fit a long.
   */
  public static long @Nullable [] unscaled(Vector vector, int scale) {
    long[] own =
        vector instanceof LongVector longs
            ? longs.values()
            : ((WideDecimalVector) vector).unscaled();
    int shift = scale - scaleOf(vector.type());
    if (own == null || shift < 0 || shift > MOST_SHIFT) {
      return null;
    } else if (shift == 0) {
      return own;
    }
    long factor = Numbers.powerOfTen(shift);
    long[] shifted = new long[vector.size()];
    long overflow = 0;
    for (int row = 0; row < shifted.length; row++) {
      shifted[row] = own[row] * factor;
      overflow |= Math.multiplyHigh(own[row], factor) ^ shifted[row] >> 63;
    }
    return overflow == 0 ? shifted : null;
  }

  /** The type of an operand beside a decimal. A whole-number literal takes only its own digits. */
  public static DataType typeBeside(KernelNode operand, DataType other) {
    if (other instanceof DecimalType
        && operand instanceof Constant constant
        && constant.isLiteral()
        && operand.type().isIntegral()
        && operand.type() != Primitive.TINYINT
        && constant.value() != null) {
      return new DecimalType(at(constant.single(), 0).precision(), 0);
    }
    return operand.type();
  }

  public static DecimalType sum(DecimalType a, DecimalType b) {
    return fitted(Math.max(wholeDigits(a), wholeDigits(b)) + 1, Math.max(a.scale(), b.scale()));
  }

  public static DecimalType product(DecimalType a, DecimalType b) {
    return fitted(wholeDigits(a) + wholeDigits(b) + 1, a.scale() + b.scale());
  }

  public static DecimalType quotient(DecimalType a, DecimalType b) {
    return fitted(
        wholeDigits(a) + b.scale(), Math.max(LEAST_KEPT_SCALE, a.scale() + b.precision() + 1));
  }

  public static DecimalType remainder(DecimalType a, DecimalType b) {
    return fitted(Math.min(wholeDigits(a), wholeDigits(b)), Math.max(a.scale(), b.scale()));
  }

  public static int wholeDigits(DecimalType type) {
    return type.precision() - type.scale();
  }

  /** Beyond 38 digits the fraction gives way, but only down to six. */
  private static DecimalType fitted(int wholeDigits, int scale) {
    int room = DecimalType.MAX_PRECISION - wholeDigits;
    return scale <= room
        ? new DecimalType(wholeDigits + scale, scale)
        : new DecimalType(
            DecimalType.MAX_PRECISION, Math.max(room, Math.min(scale, LEAST_KEPT_SCALE)));
  }
}
