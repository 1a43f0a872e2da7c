package dev.segue.expressions;

import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.function.FunctionDefinition;
import dev.segue.expressions.function.FunctionDescription;
import dev.segue.expressions.kernel.FunctionKernel;
import dev.segue.expressions.kernel.KernelCall;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.UserFunction;
import dev.segue.spi.type.DataType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.VectorBuilder;
import java.util.List;

/** Calls a user's function a row at a time. */
record UserFunctionDefinition(UserFunction function) implements FunctionDefinition {
  @Override
  public FunctionDescription description() {
    return new FunctionDescription(
        function.name(), function.name() + function.parameters(), "", "", "");
  }

  @Override
  public KernelNode bind(CallSite call) {
    List<KernelNode> arguments =
        List.of(call.arguments(function.parameters().toArray(new DataType[0])));
    return call.operation(
        function.result(),
        arguments,
        this::apply,
        FunctionKernel.Nulls.INSPECT,
        FunctionKernel.Risk.MAY_FAIL);
  }

  private Vector apply(KernelCall rows) {
    Batch arguments = new Batch(rows.arguments(), rows.size());
    VectorBuilder results = VectorBuilder.of(function.result(), rows.size());
    for (int row = 0; row < rows.size(); row++) {
      Object result;
      try {
        result = function.body().apply(arguments.row(row));
      } catch (Exception | AssertionError | LinkageError | StackOverflowError e) {
        throw failure(rows, row, "threw " + e, e);
      }
      try {
        results.appendValue(result);
      } catch (SegueException | ArithmeticException e) {
        throw failure(rows, row, "gave a wrong result: " + e.getMessage(), e);
      }
    }
    return results.build();
  }

  private SegueException failure(KernelCall rows, int row, String problem, Throwable cause) {
    if (cause instanceof InterruptedException) {
      Thread.currentThread().interrupt();
    }
    return new SegueException(
        rows.onFailure()
            .error(rows.arguments(), row, "the function `" + function.name() + "` " + problem)
            .detail(),
        cause);
  }
}
