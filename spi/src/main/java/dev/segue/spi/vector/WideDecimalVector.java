package dev.segue.spi.vector;

import static java.util.Objects.requireNonNull;

import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * Decimals of a type with more than 18 digits, each at that type's scale. No element is null.
 *
 * <p>Most values of such a type are small, so a vector may hold them {@linkplain #unscaled
 * unscaled}, and make objects of them only when it is asked for its {@link #values}.
 */
public final class WideDecimalVector extends Vector {
  private final long @Nullable [] unscaled;
  private volatile BigDecimal @Nullable [] values;

  public WideDecimalVector(
      DataType type, int size, BigDecimal[] values, boolean @Nullable [] nulls) {
    this(type, size, null, values, nulls);
  }

  public WideDecimalVector(DataType type, int size, long[] unscaled, boolean @Nullable [] nulls) {
    this(type, size, unscaled, null, nulls);
  }

  private WideDecimalVector(
      DataType type,
      int size,
      long @Nullable [] unscaled,
      BigDecimal @Nullable [] values,
      boolean @Nullable [] nulls) {
    super(type, size, nulls);
    this.unscaled = unscaled;
    this.values = values;
  }

  public BigDecimal[] values() {
    BigDecimal[] made = values;
    if (made == null) {
      made = new BigDecimal[size()];
      for (int row = 0; row < made.length; row++) {
        made[row] =
            BigDecimal.valueOf(requireNonNull(unscaled)[row], ((DecimalType) type()).scale());
      }
      values = made;
    }
    return made;
  }

  /** The values without their decimal point, or null if they are not held so. */
  public long @Nullable [] unscaled() {
    return unscaled;
  }

  @Override
  public WideDecimalVector view(int size, boolean @Nullable [] nulls) {
    return new WideDecimalVector(type(), size, unscaled, values, nulls);
  }

  @Override
  public WideDecimalVector select(int[] rows, int count) {
    if (unscaled != null) {
      long[] selected = new long[count];
      for (int i = 0; i < count; i++) {
        selected[i] = unscaled[rows[i]];
      }
      return new WideDecimalVector(type(), count, selected, selectNulls(rows, count));
    }
    BigDecimal[] all = values();
    BigDecimal[] selected = new BigDecimal[count];
    for (int i = 0; i < count; i++) {
      selected[i] = all[rows[i]];
    }
    return new WideDecimalVector(type(), count, selected, selectNulls(rows, count));
  }

  @Override
  Object boxed(int row) {
    return values()[row];
  }
}
