package dev.segue.operators.aggregate;

import dev.segue.expressions.AggregateFunction;
import dev.segue.expressions.aggregate.Accumulators;
import dev.segue.expressions.aggregate.Aggregation;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.ExpressionPrinter;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What {@code compute} says, resolved against the input and the keys.
 *
 * <p>A {@code count(distinct)} is taken out of the accumulators. Each value that it has seen is a
 * state entry of its own, and the group keeps only their number, so a batch never reads or writes
 * the whole set. Sessions keep their sets whole, since they merge.
 */
final class Measures {
  private final Grouping grouping;
  private final List<Field> fields = new ArrayList<>();
  private final List<Expression> reads = new ArrayList<>();
  private final List<Expression.Call> distinctCounts = new ArrayList<>();
  private final Aggregation aggregation;
  private final List<String> layout = new ArrayList<>();

  Measures(Map<String, Expression> compute, Grouping grouping, StepContext context) {
    this.grouping = grouping;
    StructType visible = context.input().schema();
    StructType hidden = context.input().hidden();
    List<Expression> outputs = compute.values().stream().map(this::rewrite).toList();

    List<Field> counts = new ArrayList<>();
    for (Expression.Call call : distinctCounts) {
      layout.addAll(
          Aggregation.compile(
                  List.of(call), visible, hidden, StructType.EMPTY, context.environment())
              .layouts());
      counts.add(new Field(nameOf(call), Primitive.BIGINT));
    }
    aggregation =
        Aggregation.compile(
            outputs, visible, hidden, grouping.keys().plus(counts), context.environment());
    layout.addAll(aggregation.layouts());
    for (String name : compute.keySet()) {
      fields.add(new Field(name, aggregation.resultTypes().get(fields.size())));
    }
  }

  /** The computed columns. */
  List<Field> fields() {
    return fields;
  }

  /** The aggregate calls, which read the input. */
  List<Expression> reads() {
    return reads;
  }

  List<Expression.Call> distinctCounts() {
    return distinctCounts;
  }

  /**
   * Accumulators for the other aggregates. They finish from the keys followed by the distinct
   * counts.
   */
  Accumulators newAccumulators() {
    return aggregation.newAccumulators();
  }

  /** What each stored aggregate is, in the order of their bytes. */
  List<String> layout() {
    return layout;
  }

  /** Replaces distinct counts and repeated key expressions with the columns that will hold them. */
  private Expression rewrite(Expression expression) {
    Optional<AggregateFunction> function = AggregateFunction.calledBy(expression);
    if (function.isEmpty()) {
      int key = grouping.expressions().indexOf(expression);
      return key < 0 || expression instanceof Expression.Literal
          ? expression.mapChildren(this::rewrite)
          : new Expression.ColumnReference(grouping.keys().name(key));
    }
    Expression.Call call = (Expression.Call) expression;
    reads.add(call);
    if (function.get() != AggregateFunction.COUNT || !call.distinct() || grouping.hasSessions()) {
      return call;
    }
    if (!distinctCounts.contains(call)) {
      distinctCounts.add(call);
    }
    return new Expression.ColumnReference(nameOf(call));
  }

  private static String nameOf(Expression.Call call) {
    return ExpressionPrinter.print(call);
  }
}
