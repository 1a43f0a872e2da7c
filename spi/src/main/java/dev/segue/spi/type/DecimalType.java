package dev.segue.spi.type;

import dev.segue.spi.error.SegueException;

/** An exact number of {@code precision} digits, of which {@code scale} follow the point. */
public record DecimalType(int precision, int scale) implements DataType {
  public static final int MAX_PRECISION = 38;
  public static final int MAX_COMPACT_PRECISION = 18;

  public DecimalType {
    if (precision < 1 || precision > MAX_PRECISION || scale < 0 || scale > precision) {
      throw new SegueException(
          "decimal("
              + precision
              + ","
              + scale
              + ") is not a type: it takes 1 to 38 digits, and a scale from 0 to that");
    }
  }

  /** The narrowest decimal type that holds every value of a whole-number or decimal type. */
  public static DecimalType holding(DataType type) {
    if (type instanceof DecimalType decimal) {
      return decimal;
    }
    int digits =
        switch ((Primitive) type) {
          case TINYINT -> 3;
          case SMALLINT -> 5;
          case INT -> 10;
          case BIGINT -> 20;
          default -> throw new IllegalArgumentException(type + " is not exact");
        };
    return new DecimalType(digits, 0);
  }

  /** Whether the unscaled values fit in a {@code long}. */
  public boolean isCompact() {
    return precision <= MAX_COMPACT_PRECISION;
  }

  @Override
  public String toString() {
    return "decimal(" + precision + "," + scale + ")";
  }
}
