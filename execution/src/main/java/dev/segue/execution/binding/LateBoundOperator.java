package dev.segue.execution.binding;

import dev.segue.planner.binding.Rewritten;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.option.Node;
import dev.segue.spi.step.Operator;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.step.Variables;
import dev.segue.spi.vector.Batch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Runs a step whose properties refer to variables. It starts unbound. When variables arrive it
 * patches the properties and builds the real operator, which it keeps until a value that it refers
 * to changes.
 */
public final class LateBoundOperator extends Operator {
  private final Rewritten properties;
  private final Function<Node, Operator> build;
  private List<Expression.@Nullable Literal> boundValues = List.of();
  private @Nullable Operator real;

  public LateBoundOperator(Rewritten properties, Function<Node, Operator> build) {
    this.properties = properties;
    this.build = build;
  }

  @Override
  protected void processState(Variables variables) throws IOException {
    List<Expression.@Nullable Literal> values = new ArrayList<>();
    properties.variables().forEach(name -> values.add(variables.values().get(name)));
    if (real == null || !values.equals(boundValues)) {
      close();
      real = build.apply(properties.bind(variables));
      boundValues = values;
    }
    real.register(variables);
  }

  @Override
  public void beginGroup(OperatorContext context) throws IOException {
    bound().beginGroup(context);
  }

  @Override
  public void process(int input, Batch rows, OperatorContext context) throws IOException {
    bound().process(input, rows, context);
  }

  @Override
  public void onWatermark(OperatorContext context) throws IOException {
    bound().onWatermark(context);
  }

  @Override
  public void finish(OperatorContext context) throws IOException {
    bound().finish(context);
  }

  @Override
  public void close() {
    if (real != null) {
      real.close();
      real = null;
    }
  }

  private Operator bound() {
    if (real == null) {
      throw new SegueException(
          "rows arrived before the variables " + properties.variables() + " were bound");
    }
    return real;
  }
}
