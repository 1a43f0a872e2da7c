package dev.segue.expressions;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.UserFunction;
import dev.segue.spi.type.DataType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.VectorBuilder;
import java.util.List;

/** Calls a user's function a row at a time. */
record UserDefinition(UserFunction function) implements Definition {
  @Override
  public Description description() {
    return new Description(function.name(), function.name() + function.parameters(), "", "", "");
  }

  @Override
  public Node bind(CallSite call) {
    List<Node> arguments = List.of(call.arguments(function.parameters().toArray(new DataType[0])));
    return call.operation(
        function.result(),
        arguments,
        this::apply,
        Operation.Nulls.INSPECT,
        Operation.Risk.MAY_FAIL);
  }

  private Vector apply(Rows rows) {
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

  private SegueException failure(Rows rows, int row, String problem, Throwable cause) {
    if (cause instanceof InterruptedException) {
      Thread.currentThread().interrupt();
    }
    return new SegueException(
        rows.blame()
            .error(rows.arguments(), row, "the function `" + function.name() + "` " + problem)
            .detail(),
        cause);
  }
}
