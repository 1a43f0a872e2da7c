package dev.segue.spi.vector;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Primitive;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * UTF-8 text or binary values. A row is an entry of the {@link Slices}: its own by position, or the
 * one that {@link #ids} names. So neither a dictionary nor a selection copies any text.
 */
public final class BytesVector extends Vector {
  private final Slices slices;
  private final int @Nullable [] ids;

  /** Every row, null or not, must have an entry. */
  public BytesVector(
      DataType type, int size, Slices slices, int @Nullable [] ids, boolean @Nullable [] nulls) {
    super(type, size, nulls);
    this.slices = slices;
    this.ids = ids;
  }

  public Slices slices() {
    return slices;
  }

  /** Each row's entry, or null if rows and entries are one to one. */
  public int @Nullable [] ids() {
    return ids;
  }

  public byte[] data() {
    return slices.data();
  }

  public int start(int row) {
    return slices.starts()[ids == null ? row : ids[row]];
  }

  public int length(int row) {
    return slices.lengths()[ids == null ? row : ids[row]];
  }

  public String string(int row) {
    return new String(data(), start(row), length(row), UTF_8);
  }

  public byte[] copyBytes(int row) {
    return Arrays.copyOfRange(data(), start(row), start(row) + length(row));
  }

  @Override
  public BytesVector view(int size, boolean @Nullable [] nulls) {
    return new BytesVector(type(), size, slices(), ids(), nulls);
  }

  @Override
  public BytesVector select(int[] rows, int count) {
    int[] selected = rows;
    if (ids != null) {
      selected = new int[count];
      for (int i = 0; i < count; i++) {
        selected[i] = ids[rows[i]];
      }
    }
    return new BytesVector(type(), count, slices, selected, selectNulls(rows, count));
  }

  @Override
  Object boxed(int row) {
    return type() == Primitive.STRING ? string(row) : copyBytes(row);
  }
}
