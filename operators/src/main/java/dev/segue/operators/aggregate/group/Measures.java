package dev.segue.operators.aggregate.group;

import dev.segue.expressions.FunctionCatalog;
import dev.segue.expressions.accumulator.AggregateFunction;
import dev.segue.expressions.aggregate.Accumulators;
import dev.segue.expressions.aggregate.Aggregation;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.ExpressionPrinter;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What {@code compute} says, resolved against the input and the keys.
 *
 * <p>A {@code count(distinct)} is taken out of the accumulators. Each value that it has seen is a
 * state entry of its own, and the group keeps only their number, so a batch never reads or writes
 * the whole set. Sessions keep their sets in their accumulators, since they merge.
 */
public final class Measures {
  /** These do not depend on the order of their rows, unless they round. */
  private static final Set<String> COMMUTATIVE =
      Set.of(
          "count",
          "count_if",
          "approx_count_distinct",
          "sum",
          "avg",
          "min",
          "max",
          "bool_and",
          "bool_or");

  private final Grouping grouping;
  private final StepContext context;
  private final List<Field> fields = new ArrayList<>();
  private final List<Expression> reads = new ArrayList<>();
  private final List<Expression.Call> distinctCounts = new ArrayList<>();
  private final Aggregation aggregation;
  private final ValueLayout layout;
  private final boolean joinsSessionsEarly;
  private boolean grows;
  private boolean needsArrival;

  public Measures(Map<String, Expression> compute, Grouping grouping, StepContext context) {
    this.grouping = grouping;
    this.context = context;
    List<Expression> outputs = compute.values().stream().map(this::rewrite).toList();
    StructType known =
        grouping
            .keys()
            .plus(
                distinctCounts.stream()
                    .map(call -> new Field(nameOf(call), Primitive.BIGINT))
                    .toList());
    Aggregation plain = compileRewritten(outputs, known);
    joinsSessionsEarly = grouping.hasSessions() && reads.stream().allMatch(this::isCommutative);
    List<String> aggregates = new ArrayList<>();
    distinctCounts.forEach(call -> aggregates.add(layoutOf(call, context)));
    aggregates.addAll(plain.layouts());
    layout = ValueLayout.following(context.storedLayout(), aggregates);
    aggregation =
        layout.applyTo(
            plain,
            compute.values(),
            call -> compileRewritten(List.of(asStored(call)), StructType.EMPTY).layout());
    for (String name : compute.keySet()) {
      fields.add(new Field(name, aggregation.resultTypes().get(fields.size())));
    }
  }

  /** The computed columns. */
  public List<Field> fields() {
    return fields;
  }

  /** The aggregate calls, which read the input. */
  public List<Expression> reads() {
    return reads;
  }

  public List<Expression.Call> distinctCounts() {
    return distinctCounts;
  }

  /**
   * Accumulators for the other aggregates. They finish from the keys followed by the distinct
   * counts.
   */
  public Accumulators newAccumulators() {
    return aggregation.newAccumulators();
  }

  public ValueLayout layout() {
    return layout;
  }

  /** Whether the accumulators grow with their rows. */
  public boolean grows() {
    return grows;
  }

  /** Whether the accumulators take rows with their {@link Arrival}. */
  public boolean needsArrival() {
    return needsArrival;
  }

  /** Whether a task may join its own rows into sessions, since their order does not matter. */
  public boolean joinsSessionsEarly() {
    return joinsSessionsEarly;
  }

  public static String layoutOf(Expression call, StepContext context) {
    return compile(List.of(call), StructType.EMPTY, context).layout();
  }

  public static Aggregation compile(
      List<Expression> outputs, StructType known, StepContext context) {
    return Aggregation.compile(
        outputs, context.input().schema(), context.input().hidden(), known, context.environment());
  }

  private Aggregation compileRewritten(List<Expression> outputs, StructType known) {
    StructType hidden = context.input().hidden();
    return Aggregation.compile(
        outputs,
        context.input().schema(),
        needsArrival ? hidden.plus(Arrival.COLUMNS) : hidden,
        known,
        context.environment());
  }

  private boolean isCommutative(Expression call) {
    DataType result = compile(List.of(call), StructType.EMPTY, context).resultTypes().get(0);
    return COMMUTATIVE.contains(FunctionCatalog.aggregateOf(call).orElseThrow().name())
        && !result.isFloating()
        && !result.isNested();
  }

  private Expression.Call asStored(Expression.Call call) {
    return grouping.slices() == null ? call : Arrival.ranked(call, context).orElse(call);
  }

  /** Replaces distinct counts and repeated key expressions with the columns that will hold them. */
  private Expression rewrite(Expression expression) {
    Optional<AggregateFunction> function = FunctionCatalog.aggregateOf(expression);
    if (function.isEmpty()) {
      return grouping.asKey(expression).orElseGet(() -> expression.mapChildren(this::rewrite));
    }
    Expression.Call call = (Expression.Call) expression;
    reads.add(call);
    if (!function.get().name().equals("count") || !call.distinct() || grouping.hasSessions()) {
      Expression.Call stored = asStored(call);
      grows |= call.distinct() || function.get().keepsValues();
      needsArrival |= !stored.equals(call);
      return stored;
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
