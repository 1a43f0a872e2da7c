package dev.segue.expressions.kernel;

import dev.segue.spi.type.DataType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.NullVector;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.Vectors;
import java.util.BitSet;
import java.util.List;

/** A column of the batch. */
public final class InputColumn extends KernelNode {
  private final int index;

  public InputColumn(DataType type, int index) {
    super(type, List.of());
    this.index = index;
  }

  @Override
  boolean isHarmless() {
    return true;
  }

  @Override
  void addColumns(BitSet into) {
    into.set(index);
  }

  @Override
  public Vector evaluate(Batch batch) {
    Vector column = batch.column(index);
    return column instanceof NullVector ? Vectors.nulls(type(), batch.size()) : column;
  }
}
