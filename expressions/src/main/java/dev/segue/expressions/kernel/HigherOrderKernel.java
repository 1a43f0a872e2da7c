package dev.segue.expressions.kernel;

import dev.segue.spi.type.DataType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Vector;
import java.util.BitSet;
import java.util.List;

/** A function that takes lambdas. It reads the columns that they do. */
public final class HigherOrderKernel extends KernelNode {
  private final List<Closure> lambdas;
  private final FunctionKernel.Body body;
  private final FailurePolicy onFailure;

  public HigherOrderKernel(
      DataType type,
      List<KernelNode> inputs,
      List<Closure> lambdas,
      FunctionKernel.Body body,
      FailurePolicy onFailure) {
    super(type, inputs);
    this.lambdas = lambdas;
    this.body = body;
    this.onFailure = onFailure;
  }

  @Override
  void addColumns(BitSet into) {
    super.addColumns(into);
    lambdas.forEach(lambda -> lambda.addColumns(into));
  }

  @Override
  public Vector evaluate(Batch batch) {
    List<Vector> arguments = inputs().stream().map(input -> input.evaluate(batch)).toList();
    return body.apply(new KernelCall(type(), arguments, batch, onFailure));
  }
}
