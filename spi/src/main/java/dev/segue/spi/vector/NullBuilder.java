package dev.segue.spi.vector;

import dev.segue.spi.type.Primitive;
import org.jspecify.annotations.Nullable;

/** Builds a {@link NullVector}. */
final class NullBuilder extends VectorBuilder {
  NullBuilder() {
    super(Primitive.VOID);
  }

  @Override
  void appendFiller() {
    size++;
  }

  @Override
  void appendBoxed(Object value) {
    throw Values.misfit(type, value);
  }

  @Override
  void appendRow(Vector source, int row) {
    throw new IllegalArgumentException("a void column takes only nulls");
  }

  @Override
  Vector take(boolean @Nullable [] nullRows) {
    return new NullVector(size);
  }
}
