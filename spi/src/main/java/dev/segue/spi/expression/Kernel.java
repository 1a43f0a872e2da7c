package dev.segue.spi.expression;

import dev.segue.spi.type.DataType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.NullVector;
import dev.segue.spi.vector.Vector;

/** A compiled expression. One thread may use it at a time. */
public interface Kernel {
  DataType type();

  /**
   * Computes a value for each row. The result is never written again, so it may be kept. A column
   * that the expression does not name may be a {@link NullVector}.
   */
  Vector evaluate(Batch batch);
}
