package dev.segue.execution.steps;

import dev.segue.expressions.Environment;
import dev.segue.expressions.ExpressionCompiler;
import dev.segue.expressions.Kernel;
import dev.segue.expressions.NamedExpression;
import dev.segue.model.error.SegueException;
import dev.segue.model.expression.Expression;
import dev.segue.model.expression.Stars;
import dev.segue.model.type.Field;
import dev.segue.model.type.StructType;
import dev.segue.model.vector.Batch;
import dev.segue.model.vector.BatchConsumer;
import dev.segue.model.vector.Vector;
import dev.segue.planner.step.Columns;
import dev.segue.planner.step.Operator;
import dev.segue.planner.step.StepInput;
import dev.segue.planner.step.StepPlan;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Plans the steps that compute each output column from the same input row, with at most one {@code
 * explode}.
 */
final class Selection {
  private Selection() {}

  /** A stream's visible columns, as they are. */
  static List<NamedExpression> columnsOf(StructType schema) {
    List<NamedExpression> items = new ArrayList<>();
    schema
        .names()
        .forEach(
            name -> items.add(new NamedExpression(name, new Expression.ColumnReference(name))));
    return items;
  }

  static StepPlan.Stateless plan(
      List<NamedExpression> items, StepInput input, Environment environment) {
    if (items.isEmpty()) {
      throw new SegueException("no column would be left");
    }
    ExpressionCompiler compiler =
        new ExpressionCompiler(input.schema(), input.hidden(), environment);
    List<Field> fields = new ArrayList<>();
    List<Function<Batch, Vector>> columns = new ArrayList<>();
    Map<Integer, Expression> derivations = new HashMap<>();
    Explosion explosion = null;
    for (NamedExpression item : items) {
      if (Explosion.isCalledBy(item.value())) {
        if (explosion != null) {
          throw new SegueException(
              "one step can hold only one `explode`. Put the other in a step of its own.");
        }
        explosion = new Explosion(item, fields.size(), compiler);
        fields.addAll(explosion.fields());
        continue;
      }
      if (item.value() instanceof Expression.Alias alias) {
        throw new SegueException(
            "only `explode` of a map takes several names, but found " + alias.names());
      }
      Kernel kernel = compiler.compile(item.value());
      // A column is passed on untouched, since it may be the stand-in for one that nothing reads.
      int source =
          item.value() instanceof Expression.ColumnReference column
              ? input.all().find(column.name())
              : -1;
      columns.add(source < 0 ? kernel::evaluate : rows -> rows.column(source));
      derivations.put(fields.size(), derivation(item.value(), input.schema()));
      fields.add(new Field(item.name(), kernel.type()));
    }
    Explosion generator = explosion;
    List<Expression> reads = generator == null ? List.of() : List.of(generator.argument());
    return new StepPlan.Stateless(
        new Columns(new StructType(fields), derivations, reads, false),
        () ->
            new Operator() {
              @Override
              public void process(Batch rows, BatchConsumer out) throws IOException {
                if (generator == null) {
                  out.accept(project(rows, columns, input));
                } else {
                  generator.explode(rows, repeated -> project(repeated, columns, input), out);
                }
              }
            });
  }

  /**
   * An expression that keeps its meaning when the planner replaces its columns with their own
   * derivations.
   */
  private static Expression derivation(Expression value, StructType visible) {
    return Stars.expand(value, visible)
        .transform(
            node ->
                node instanceof Expression.Call call && call.name().equals("struct")
                    ? call.mapChildren(Selection::keepingName)
                    : node);
  }

  private static Expression keepingName(Expression field) {
    return field instanceof Expression.ColumnReference column
        ? new Expression.Alias(column, List.of(column.name()))
        : field;
  }

  private static Batch project(Batch rows, List<Function<Batch, Vector>> columns, StepInput input) {
    List<Vector> values = new ArrayList<>();
    for (Function<Batch, Vector> column : columns) {
      values.add(column.apply(rows));
    }
    values.addAll(input.hiddenOf(rows));
    return rows.withColumns(values);
  }
}
