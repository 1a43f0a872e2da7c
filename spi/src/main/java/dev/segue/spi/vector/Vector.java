package dev.segue.spi.vector;

import dev.segue.spi.type.DataType;
import org.jspecify.annotations.Nullable;

/**
 * One column of a batch. Its arrays may be longer than its size, may be shared, and are never
 * written again. What stands under a null is any value that is safe to read.
 *
 * <p>The type decides the class: {@link LongVector} for booleans, whole numbers, dates, times and
 * compact decimals; {@link DoubleVector}; {@link BytesVector}; {@link WideDecimalVector}; and one
 * class for each nested type. {@link NullVector} serves {@code void}, and columns that nothing
 * reads.
 */
public abstract sealed class Vector
    permits LongVector,
        DoubleVector,
        BytesVector,
        WideDecimalVector,
        ArrayVector,
        MapVector,
        StructVector,
        NullVector {
  private final DataType type;
  private final int size;
  private final boolean @Nullable [] nulls;

  Vector(DataType type, int size, boolean @Nullable [] nulls) {
    this.type = type;
    this.size = size;
    this.nulls = nulls;
  }

  public final DataType type() {
    return type;
  }

  public final int size() {
    return size;
  }

  /** Which rows are null. It may be absent if none is. */
  public final boolean @Nullable [] nulls() {
    return nulls;
  }

  public final boolean isNull(int row) {
    return nulls != null && nulls[row];
  }

  /**
   * A row as an object, for paths where speed does not matter: Boolean, Byte, Short, Integer, Long,
   * Float, Double, BigDecimal, String, byte[], LocalDate, Instant, LocalDateTime, Duration, Period,
   * List, Map or {@link StructValue}.
   */
  public final @Nullable Object value(int row) {
    return isNull(row) ? null : boxed(row);
  }

  /** The given rows, in the given order. Rows may repeat. The array must not be written again. */
  public abstract Vector select(int[] rows, int count);

  /** Its first rows with other nulls, which must include its own. No value is copied. */
  public abstract Vector view(int size, boolean @Nullable [] nulls);

  abstract Object boxed(int row);

  final boolean @Nullable [] selectNulls(int[] rows, int count) {
    if (nulls == null) {
      return null;
    }
    boolean[] selected = new boolean[count];
    for (int i = 0; i < count; i++) {
      selected[i] = nulls[rows[i]];
    }
    return selected;
  }
}
