package dev.segue.expressions.kernel;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Kernel;
import dev.segue.spi.type.DataType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.NullVector;
import dev.segue.spi.vector.Origin;
import dev.segue.spi.vector.Vector;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A kernel in a tree of kernels. */
public abstract class KernelNode implements Kernel {
  /** What an expression that names no column is evaluated on. */
  public static final Batch ONE_ROW = new Batch(List.of(), 1);

  private final DataType type;
  private final List<KernelNode> inputs;
  private @Nullable BitSet columns;

  KernelNode(DataType type, List<KernelNode> inputs) {
    this.type = type;
    this.inputs = inputs;
  }

  @Override
  public final DataType type() {
    return type;
  }

  final List<KernelNode> inputs() {
    return inputs;
  }

  /** Whether it cannot fail, so that it may be evaluated on rows that do not need it. */
  boolean isHarmless() {
    return false;
  }

  /** Evaluates only some rows, which ascend, and gives one value for each. */
  final Vector evaluateAt(Batch batch, int[] rows, int count) {
    if (count == batch.size()) {
      return evaluate(batch);
    }
    if (columns == null) {
      columns = new BitSet();
      addColumns(columns);
    }
    List<Vector> selected =
        new ArrayList<>(Collections.nCopies(columns.length(), new NullVector(count)));
    for (int i = columns.nextSetBit(0); i >= 0; i = columns.nextSetBit(i + 1)) {
      selected.set(i, batch.column(i).select(rows, count));
    }
    Origin origin = batch.origin();
    return evaluate(
        origin == null
            ? new Batch(selected, count)
            : new Batch(List.of(), batch.size(), origin).select(rows, count).withColumns(selected));
  }

  public final boolean readsColumns() {
    BitSet read = new BitSet();
    addColumns(read);
    return !read.isEmpty();
  }

  void addColumns(BitSet into) {
    for (KernelNode input : inputs) {
      input.addColumns(into);
    }
  }

  /** Its value, if all its inputs are constants. A failure waits until a row reaches it. */
  public final KernelNode folded() {
    for (KernelNode input : inputs) {
      if (!(input instanceof Constant)) {
        return this;
      }
    }
    try {
      return new Constant(evaluate(ONE_ROW), Constant.Kind.COMPUTED);
    } catch (SegueException deferred) {
      return this;
    }
  }

  static boolean areHarmless(List<KernelNode> nodes) {
    for (KernelNode node : nodes) {
      if (!node.isHarmless()) {
        return false;
      }
    }
    return true;
  }
}
