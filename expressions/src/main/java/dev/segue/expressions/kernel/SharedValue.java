package dev.segue.expressions.kernel;

import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.NullVector;
import dev.segue.spi.vector.Vector;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A value that several parts of one call use, computed once. The parts read it as an extra column.
 */
public final class SharedValue extends KernelNode {
  private final int column;

  private SharedValue(KernelNode value, int column, KernelNode body) {
    super(body.type(), List.of(value, body));
    this.column = column;
  }

  /** Builds a body around a stand-in for a value. The column's number must be free. */
  public static KernelNode of(KernelNode value, int column, UnaryOperator<KernelNode> body) {
    if (value instanceof Constant || value instanceof InputColumn) {
      return body.apply(value);
    }
    return new SharedValue(value, column, body.apply(new InputColumn(value.type(), column)));
  }

  @Override
  void addColumns(BitSet into) {
    super.addColumns(into);
    into.clear(column);
  }

  @Override
  public Vector evaluate(Batch batch) {
    List<Vector> columns = new ArrayList<>(batch.columns());
    while (columns.size() <= column) {
      columns.add(new NullVector(batch.size()));
    }
    columns.set(column, inputs().get(0).evaluate(batch));
    return inputs().get(1).evaluate(batch.withColumns(columns));
  }
}
