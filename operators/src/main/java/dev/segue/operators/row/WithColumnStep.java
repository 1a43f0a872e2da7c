package dev.segue.operators.row;

import dev.segue.expressions.NamedExpression;
import dev.segue.operators.over.OverExpansion;
import dev.segue.operators.window.AssignWindowsStep;
import dev.segue.spi.error.Location;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.option.Property;
import dev.segue.spi.step.Component;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.step.StepDefinition;
import dev.segue.spi.step.StepPlan;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.type.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * {@code withColumn}. Several entries are as many steps, so that later entries see earlier ones.
 */
public final class WithColumnStep extends StepDefinition<WithColumnStep.Properties> {
  public record Properties(
      @Property(
              value = "Expressions by column name. Later entries see earlier ones.",
              shape = Property.Shape.WHOLE)
          Map<String, Expression> columns) {}

  public WithColumnStep() {
    super("withColumn", Properties.class, "Adds or replaces columns.");
  }

  @Override
  public List<Component> expand(Node properties, StreamType input) {
    if (!(properties instanceof Node.Entries columns)) {
      return List.of();
    }
    // Read them together: a value that YAML has cut at a comma shows only beside its neighbours.
    Map<String, Expression> values = NodeReader.read(columns, Properties.class).columns();
    List<Component> windowed = OverExpansion.ofWithColumn(columns, values, input);
    if (!windowed.isEmpty()) {
      return windowed;
    } else if (values.size() < 2) {
      return values.entrySet().stream()
          .flatMap(
              entry ->
                  AssignWindowsStep.askedBy(
                      new Expression.Alias(entry.getValue(), List.of(entry.getKey())))
                      .stream())
          .map(window -> withWindow(window, input.schema(), columns.location()))
          .toList();
    }
    return columns.entries().entrySet().stream()
        .map(
            entry ->
                new Component(
                    name(), new Node.Entries(Map.ofEntries(entry), entry.getValue().location())))
        .toList();
  }

  /** A window that replaces a column takes its place, which only a {@code select} can give it. */
  private static Component withWindow(
      AssignWindowsStep.Properties window, StructType input, Location where) {
    int replaced = input.find(window.as().name());
    if (replaced < 0) {
      return AssignWindowsStep.of(window, where);
    }
    List<Node> items = new ArrayList<>();
    input
        .names()
        .forEach(name -> items.add(new Node.Attached(new Expression.ColumnReference(name), where)));
    items.set(
        replaced,
        new Node.Attached(
            new Expression.Alias(window.window(), List.of(window.as().name())), where));
    return new Component("select", new Node.Items(items, where));
  }

  @Override
  public StepPlan plan(Properties properties, StepContext context) {
    if (properties.columns().isEmpty()) {
      return Selection.replacing(Map.of(), context).plan();
    }
    Map.Entry<String, Expression> entry = properties.columns().entrySet().iterator().next();
    NamedExpression item =
        new NamedExpression(
            entry.getKey(),
            entry.getValue() instanceof Expression.Alias alias ? alias.value() : entry.getValue());
    StructType schema = context.input().schema();
    int replaced = schema.find(item.name());
    Selection selection = new Selection(context);
    try {
      IntStream.range(0, replaced < 0 ? schema.size() : replaced).forEach(selection::copy);
      selection.compute(item);
      IntStream.range(replaced < 0 ? schema.size() : replaced + 1, schema.size())
          .forEach(selection::copy);
    } catch (SegueException e) {
      throw e.within(item.name());
    }
    return selection.plan();
  }
}
