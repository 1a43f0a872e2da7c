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
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * {@code withColumn}. Its {@link EntryStages} are steps, so that later entries see earlier ones.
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
    return EntryStages.of(columns, values, input).stream()
        .map(stage -> new Component(name(), stage))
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
    StructType schema = context.input().schema();
    Map<Integer, NamedExpression> replacing = new HashMap<>();
    List<NamedExpression> added = new ArrayList<>();
    properties
        .columns()
        .forEach(
            (name, value) -> {
              NamedExpression item =
                  new NamedExpression(
                      name, value instanceof Expression.Alias alias ? alias.value() : value);
              int replaced = schema.find(name);
              if (replaced < 0) {
                added.add(item);
              } else {
                replacing.put(replaced, item);
              }
            });
    Selection selection = new Selection(context);
    for (int column = 0; column < schema.size(); column++) {
      NamedExpression item = replacing.get(column);
      if (item == null) {
        selection.copy(column);
      } else {
        compute(item, selection);
      }
    }
    added.forEach(item -> compute(item, selection));
    return selection.plan();
  }

  private static void compute(NamedExpression item, Selection selection) {
    try {
      selection.compute(item);
    } catch (SegueException e) {
      throw e.within(item.name());
    }
  }
}
