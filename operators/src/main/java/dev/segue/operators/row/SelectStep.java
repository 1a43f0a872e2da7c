package dev.segue.operators.row;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.operators.over.OverExpansion;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.option.Property;
import dev.segue.spi.step.Component;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.step.StepDefinition;
import dev.segue.spi.step.StepPlan;
import dev.segue.spi.step.StreamType;
import java.util.List;
import java.util.stream.IntStream;

/** {@code select}. */
public final class SelectStep extends StepDefinition<SelectStep.Properties> {
  public record Properties(
      @Property(
              value =
                  "The columns: expressions with optional names, `*`, `struct.*`, and at most one generator, such as `explode`.",
              shape = Property.Shape.WHOLE)
          List<Expression> columns) {}

  public SelectStep() {
    super("select", Properties.class, "Gives a list of expressions as the columns.");
  }

  @Override
  public List<Component> expand(Node properties, StreamType input) {
    return OverExpansion.ofSelect(
        NodeReader.read(properties, Properties.class).columns(), input, properties.location());
  }

  @Override
  public StepPlan plan(Properties properties, StepContext context) {
    Selection selection = new Selection(context);
    for (Expression item : properties.columns()) {
      if (item instanceof Expression.Star star && star.base() == null) {
        IntStream.range(0, context.input().schema().size()).forEach(selection::copy);
      } else {
        ExpressionCompiler.over(context).expand(List.of(item)).forEach(selection::compute);
      }
    }
    return selection.plan();
  }
}
