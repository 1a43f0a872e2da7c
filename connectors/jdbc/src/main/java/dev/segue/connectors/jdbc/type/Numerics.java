package dev.segue.connectors.jdbc.type;

import dev.segue.spi.type.DecimalType;
import dev.segue.spi.vector.VectorBuilder;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Appends decimals without rounding them. */
final class Numerics {
  static final int GROUP = 10_000;
  static final int GROUP_DIGITS = 4;
  static final int NEGATIVE = 0x4000;

  private Numerics() {}

  /** The number is a BigDecimal, or a Double if it is not finite. */
  static void append(Number number, VectorBuilder into) throws UnfitValueException {
    DecimalType type = (DecimalType) into.type();
    if (!(number instanceof BigDecimal exact)) {
      throw new UnfitValueException(number, type);
    }
    BigDecimal scaled = exact.setScale(type.scale(), RoundingMode.DOWN);
    if (scaled.compareTo(exact) != 0 || scaled.precision() > type.precision()) {
      throw new UnfitValueException(exact.toPlainString(), type);
    }
    into.appendValue(scaled);
  }
}
