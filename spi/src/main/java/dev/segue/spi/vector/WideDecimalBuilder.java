package dev.segue.spi.vector;

import dev.segue.spi.type.DecimalType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds a {@link WideDecimalVector}. */
public final class WideDecimalBuilder extends VectorBuilder {
  private final List<BigDecimal> values = new ArrayList<>();

  public WideDecimalBuilder(DecimalType type) {
    super(type);
  }

  /** The value must have the type's scale, and fit its precision. */
  public void append(BigDecimal value) {
    values.add(value);
    size++;
  }

  @Override
  void appendFiller() {
    append(BigDecimal.ZERO);
  }

  @Override
  void appendBoxed(Object value) {
    append(Values.decimal((DecimalType) type, value));
  }

  @Override
  void appendRow(Vector source, int row) {
    append(((WideDecimalVector) source).values()[row]);
  }

  @Override
  void discardFrom(int row) {
    values.subList(row, size).clear();
  }

  @Override
  Vector take(boolean @Nullable [] nullRows) {
    Vector vector = new WideDecimalVector(type, size, values.toArray(new BigDecimal[0]), nullRows);
    values.clear();
    return vector;
  }
}
