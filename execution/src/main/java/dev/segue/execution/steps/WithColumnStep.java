package dev.segue.execution.steps;

import dev.segue.expressions.NamedExpression;
import dev.segue.model.error.SegueException;
import dev.segue.model.expression.Expression;
import dev.segue.model.expression.Stars;
import dev.segue.model.tree.Property;
import dev.segue.model.vector.Batch;
import dev.segue.model.vector.BatchConsumer;
import dev.segue.planner.analysis.ColumnPruner;
import dev.segue.planner.step.Columns;
import dev.segue.planner.step.Operator;
import dev.segue.planner.step.StepContext;
import dev.segue.planner.step.StepInput;
import dev.segue.planner.step.StepPlan;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** {@code withColumn}: one selection for each entry, so that later entries see earlier ones. */
final class WithColumnStep extends NamedStep<WithColumnStep.Properties> {
  record Properties(
      @Property(
              value = "Expressions by column name. Later entries see earlier ones.",
              shape = Property.Shape.WHOLE)
          Map<String, Expression> columns) {}

  WithColumnStep() {
    super("withColumn", Properties.class, "Adds or replaces columns.");
  }

  @Override
  public StepPlan plan(Properties properties, StepContext context) {
    StepInput input = context.input();
    Columns columns = Columns.unchanged(input.schema(), List.of());
    List<StepPlan.Stateless> selections = new ArrayList<>();
    for (Map.Entry<String, Expression> entry : properties.columns().entrySet()) {
      List<NamedExpression> items = Selection.columnsOf(columns.output());
      Expression value =
          entry.getValue() instanceof Expression.Alias alias ? alias.value() : entry.getValue();
      int replaced = columns.output().find(entry.getKey());
      if (replaced < 0) {
        items.add(new NamedExpression(entry.getKey(), value));
      } else {
        items.set(replaced, new NamedExpression(entry.getKey(), value));
      }
      try {
        selections.add(
            Selection.plan(
                items,
                new StepInput(
                    columns.output(), input.hidden(), Set.of(), input.delay(), input.aggregated()),
                context.environment()));
      } catch (SegueException e) {
        throw e.within(entry.getKey());
      }
      columns = compose(columns, selections.get(selections.size() - 1).columns(), value);
    }
    return new StepPlan.Stateless(
        columns,
        () ->
            new Chained(selections.stream().map(selection -> selection.operator().get()).toList()));
  }

  /** The columns of two selections in a row, in terms of the first one's input. */
  private static Columns compose(Columns first, Columns second, Expression evaluated) {
    Map<Integer, Expression> derivations = new HashMap<>();
    second
        .derivations()
        .forEach(
            (column, derivation) -> {
              boolean known =
                  ColumnPruner.readBy(derivation, first.output()).stream()
                      .allMatch(first.derivations()::containsKey);
              if (known) {
                derivations.put(column, inline(derivation, first));
              }
            });
    List<Expression> reads = new ArrayList<>(first.reads());
    reads.add(inline(Stars.expand(evaluated, first.output()), first));
    return new Columns(second.output(), derivations, reads, false);
  }

  private static Expression inline(Expression expression, Columns earlier) {
    return expression.transform(
        node ->
            node instanceof Expression.ColumnReference column
                ? earlier.derivations().getOrDefault(earlier.output().find(column.name()), node)
                : node);
  }

  private static final class Chained extends Operator {
    private final List<Operator> operators;

    Chained(List<Operator> operators) {
      this.operators = operators;
    }

    @Override
    public void process(Batch rows, BatchConsumer out) throws IOException {
      process(0, rows, out);
    }

    private void process(int index, Batch rows, BatchConsumer out) throws IOException {
      if (index == operators.size()) {
        out.accept(rows);
      } else {
        operators.get(index).process(rows, next -> process(index + 1, next, out));
      }
    }
  }
}
