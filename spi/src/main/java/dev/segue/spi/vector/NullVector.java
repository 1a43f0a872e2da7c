package dev.segue.spi.vector;

import dev.segue.spi.type.Primitive;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Nulls and nothing else: a column of type {@code void}, or the stand-in for a column that no later
 * step reads. For nulls that a step may read as another type, see {@link Vectors#nulls}.
 */
public final class NullVector extends Vector {
  private static final boolean[] ALL_NULL = allNull(Batch.ROWS);

  public NullVector(int size) {
    super(Primitive.VOID, size, size <= ALL_NULL.length ? ALL_NULL : allNull(size));
  }

  private static boolean[] allNull(int size) {
    boolean[] nulls = new boolean[size];
    Arrays.fill(nulls, true);
    return nulls;
  }

  @Override
  public NullVector view(int size, boolean @Nullable [] nulls) {
    return new NullVector(size);
  }

  @Override
  public NullVector select(int[] rows, int count) {
    return new NullVector(count);
  }

  @Override
  Object boxed(int row) {
    throw new IllegalStateException("a null has no value");
  }
}
