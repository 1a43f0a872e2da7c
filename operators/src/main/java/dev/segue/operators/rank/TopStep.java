package dev.segue.operators.rank;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.operators.ordering.SortOrder;
import dev.segue.operators.window.AssignWindowsStep;
import dev.segue.spi.error.Location;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.option.ColumnName;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.option.Property;
import dev.segue.spi.step.Component;
import dev.segue.spi.step.Distribution;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.step.Operator;
import dev.segue.spi.step.RowEffect;
import dev.segue.spi.step.StatePlan;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.step.StepDefinition;
import dev.segue.spi.step.StepPlan;
import dev.segue.spi.step.StreamType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** {@code top}. Rows that tie keep their read order. */
public final class TopStep extends StepDefinition<TopStep.Properties> {
  public record Properties(
      @Property(value = "How many rows.", shape = Property.Shape.SHORTHAND) int n,
      @Property(
              value =
                  "Expressions, each with an optional `desc` and `nulls first` or `nulls last`. Ties keep their read order.",
              orElse = "[]")
          List<Expression> orderBy,
      @Property(
              "The columns that make a group, which is ranked over all batches. One may be a call of `window`. With `[]`, all rows form one group.")
          @Nullable List<Expression> per,
      @Property(
              "With `per`: a new column for the rank. A change stream always has one, named `rank` unless this names it.")
          @Nullable ColumnName rank,
      @Property(
              value =
                  "With `per`: whether rows that tie share a rank and all stay, as under SQL's `rank()`.",
              orElse = "false")
          boolean ties,
      @Property(value = StatePlan.NAME_MEANING, fixed = true) @Nullable String name) {
    public Properties {
      if (n < 0) {
        throw new SegueException("`n` cannot be negative, but is " + n);
      }
      if (per == null && (rank != null || ties || name != null)) {
        throw new SegueException(
            "`rank`, `ties` and `name` need `per`. To rank all rows over all batches, add `per: []`.");
      }
    }
  }

  public TopStep() {
    super(
        "top",
        Properties.class,
        "Keeps the first rows of each batch, or of each group over all batches, in some order.");
  }

  @Override
  public boolean takesOnlyParams(Node properties) {
    return properties instanceof Node.Entries keys && keys.get("per") != null;
  }

  /** A call of {@code window} in {@code per} first gets a column. */
  @Override
  public List<Component> expand(Node properties, StreamType input) {
    if (!(properties instanceof Node.Entries keys)
        || !(keys.get("per") instanceof Node.Items per)) {
      return List.of();
    }
    for (int index = 0; index < per.items().size(); index++) {
      Location where = per.items().get(index).location();
      Expression item = NodeReader.read(per.items().get(index), Expression.class);
      AssignWindowsStep.Properties window = AssignWindowsStep.askedBy(item).orElse(null);
      if (window != null) {
        List<Node> columns = new ArrayList<>(per.items());
        columns.set(
            index, new Node.Attached(new Expression.ColumnReference(window.as().name()), where));
        return List.of(
            AssignWindowsStep.of(window, where),
            new Component(name(), keys.with("per", new Node.Items(columns, per.location()))));
      }
    }
    return List.of();
  }

  @Override
  public StepPlan plan(Properties properties, StepContext context) {
    if (properties.per() != null) {
      return new GroupTopPlanner(properties, properties.per(), context).plan();
    }
    SortOrder order = new SortOrder(properties.orderBy(), ExpressionCompiler.over(context));
    Supplier<Operator> ranking = () -> new BatchTop(properties.n(), order);
    return StepPlan.of(Lineage.unchanged(context.input().schema(), properties.orderBy()), ranking)
        .distributed(new Distribution.Single(ranking))
        .withEffect(new RowEffect.DependsOnBatch("add `per`, such as `per: [window]`"));
  }
}
