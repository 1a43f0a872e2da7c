package dev.segue.spi.vector;

import dev.segue.spi.type.DataType;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Decimals of more than 18 digits, each at its type's scale. No element is null. */
public final class WideDecimalVector extends Vector {
  private final BigDecimal[] values;

  public WideDecimalVector(
      DataType type, int size, BigDecimal[] values, boolean @Nullable [] nulls) {
    super(type, size, nulls);
    this.values = values;
  }

  public BigDecimal[] values() {
    return values;
  }

  @Override
  public WideDecimalVector select(int[] rows, int count) {
    BigDecimal[] selected = new BigDecimal[count];
    for (int i = 0; i < count; i++) {
      selected[i] = values[rows[i]];
    }
    return new WideDecimalVector(type(), count, selected, selectNulls(rows, count));
  }

  @Override
  Object boxed(int row) {
    return values[row];
  }
}
