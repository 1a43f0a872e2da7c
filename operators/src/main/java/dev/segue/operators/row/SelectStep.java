package dev.segue.operators.row;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.operators.over.OverExpansion;
import dev.segue.operators.window.AssignWindowsStep;
import dev.segue.spi.error.Location;
import dev.segue.spi.error.Names;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Stars;
import dev.segue.spi.expression.Volatility;
import dev.segue.spi.option.ColumnName;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.option.Property;
import dev.segue.spi.step.Component;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.step.StepDefinition;
import dev.segue.spi.step.StepPlan;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.type.StructType;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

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
    List<Expression> items = NodeReader.read(properties, Properties.class).columns();
    List<Component> steps = OverExpansion.ofSelect(items, input, properties.location());
    return steps.isEmpty() ? withWindow(items, input.schema(), properties.location()) : steps;
  }

  /** A call of {@code window} first gets a column, which a {@code *} must not take in. */
  private List<Component> withWindow(List<Expression> items, StructType input, Location where) {
    List<AssignWindowsStep.Properties> windows =
        items.stream().flatMap(item -> AssignWindowsStep.askedBy(item).stream()).toList();
    if (windows.size() != 1) {
      return List.of();
    }
    String column = Names.free("_window", name -> input.find(name) < 0);
    Expression named =
        new Expression.Alias(
            new Expression.ColumnReference(column), List.of(windows.get(0).as().name()));
    List<Node> rewritten =
        items.stream()
            .flatMap(
                item ->
                    item.equals(new Expression.Star(null))
                        ? input.names().stream().<Expression>map(Expression.ColumnReference::new)
                        : Stream.of(
                            AssignWindowsStep.askedBy(item).isPresent()
                                ? named
                                : Stars.expand(item, input)))
            .<Node>map(item -> new Node.Attached(item, where))
            .toList();
    return List.of(
        AssignWindowsStep.of(
            new AssignWindowsStep.Properties(windows.get(0).window(), new ColumnName(column)),
            where),
        new Component(name(), new Node.Items(rewritten, where)));
  }

  @Override
  public StepPlan plan(Properties properties, StepContext context) {
    Selection selection = new Selection(context);
    for (Expression item : properties.columns()) {
      if (item instanceof Expression.Star star && star.base() == null) {
        IntStream.range(0, context.input().schema().size()).forEach(selection::copy);
      } else if (item instanceof Expression.Star star
          && star.base() instanceof Expression.Call call
          && !Volatility.isRandom(call)) {
        selection.computeFields(call);
      } else {
        ExpressionCompiler.over(context).expand(List.of(item)).forEach(selection::compute);
      }
    }
    return selection.plan();
  }
}
