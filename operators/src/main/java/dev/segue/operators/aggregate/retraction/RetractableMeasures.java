package dev.segue.operators.aggregate.retraction;

import dev.segue.expressions.FunctionCatalog;
import dev.segue.expressions.accumulator.AggregateFunction;
import dev.segue.expressions.aggregate.Accumulators;
import dev.segue.expressions.aggregate.Aggregation;
import dev.segue.operators.aggregate.group.Grouping;
import dev.segue.operators.aggregate.group.Measures;
import dev.segue.operators.aggregate.group.ValueLayout;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.ExpressionPrinter;
import dev.segue.spi.expression.Volatility;
import dev.segue.spi.state.StateLayout;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What {@code compute} says, for an aggregate over changes. Counts and sums take a delete back by
 * subtraction. A distinct count, a least and a greatest value cannot, so each <em>tallies</em> its
 * values: it has a state entry for each, with the number of rows that have it.
 */
public final class RetractableMeasures {
  /** Ends the layout of a call that has a tally. */
  static final String TALLIED = " tallied";

  private final Grouping grouping;
  private final StepContext context;
  private final List<Field> fields = new ArrayList<>();
  private final List<Expression> reads = new ArrayList<>();
  private final List<Tally> tallies = new ArrayList<>();
  private final ValueLayout layout;
  private final Aggregation aggregation;

  /** What is made of a tally's values. */
  enum Result {
    COUNT,
    LEAST,
    GREATEST
  }

  record Tally(Expression.Call call, Result result, DataType type) {
    String name() {
      return ExpressionPrinter.print(call);
    }
  }

  public RetractableMeasures(
      Map<String, Expression> compute, Grouping grouping, StepContext context) {
    this.grouping = grouping;
    this.context = context;
    List<Expression> outputs = compute.values().stream().map(this::rewrite).toList();
    Stream.concat(grouping.reads().stream(), reads.stream())
        .forEach(RetractableMeasures::requireRepeatable);
    Aggregation plain = Measures.compile(outputs, known(), context);
    List<String> aggregates =
        new ArrayList<>(tallies.stream().map(tally -> layoutOf(tally.call())).toList());
    plain.calls().forEach(call -> aggregates.add(layoutOf(call)));
    layout = ValueLayout.following(context.storedLayout(), aggregates);
    aggregation = layout.applyTo(plain, compute.values(), this::layoutOf);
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

  List<Tally> tallies() {
    return tallies;
  }

  /** What the accumulators finish from: the keys, then the tallies' results. */
  StructType known() {
    return grouping
        .keys()
        .plus(tallies.stream().map(tally -> new Field(tally.name(), tally.type())).toList());
  }

  /** Accumulators for the aggregates that have no tally. */
  Accumulators newAccumulators() {
    return aggregation.newSignedAccumulators();
  }

  /** The tallies, and then the other calls. */
  public ValueLayout layout() {
    return layout;
  }

  /** It has the values of params, since an old row must be taken back as it was added. */
  private String layoutOf(Expression.Call call) {
    return Measures.layoutOf(call, context)
        + call.find(Expression.Variable.class).stream()
            .map(param -> " with " + StateLayout.spell(param))
            .collect(Collectors.joining())
        + (resultOf(FunctionCatalog.aggregateOf(call).orElseThrow(), call) == null ? "" : TALLIED);
  }

  private Expression rewrite(Expression expression) {
    Optional<AggregateFunction> function = FunctionCatalog.aggregateOf(expression);
    if (function.isEmpty()) {
      return grouping.asKey(expression).orElseGet(() -> expression.mapChildren(this::rewrite));
    }
    Expression.Call call = (Expression.Call) expression;
    Aggregation alone = Measures.compile(List.of(call), StructType.EMPTY, context);
    Result result = resultOf(function.get(), call);
    reads.add(call);

    if (result == null) {
      return call;
    }
    Tally tally = new Tally(call, result, alone.resultTypes().get(0));
    if (!tallies.contains(tally)) {
      tallies.add(tally);
    }
    return new Expression.ColumnReference(tally.name());
  }

  /** Null for a call that subtracts. */
  private static @Nullable Result resultOf(AggregateFunction function, Expression.Call call) {
    return switch (function.name()) {
      case "min", "bool_and" -> Result.LEAST;
      case "max", "bool_or" -> Result.GREATEST;
      case "count" -> call.distinct() ? Result.COUNT : null;
      case "count_if", "sum", "avg", "try_sum", "try_avg" -> {
        if (call.distinct()) {
          throw cannotTakeBack(call);
        }
        yield null;
      }
      default -> throw cannotTakeBack(call);
    };
  }

  private static SegueException cannotTakeBack(Expression.Call call) {
    return new SegueException(
            "`" + ExpressionPrinter.print(call) + "` cannot take back a change stream's old rows.")
        .withNote(
            "Use count, count(distinct), count_if, sum, avg, min, max, bool_and or bool_or. Or put `changelog: {column: op}` before this step.");
  }

  /** An old row must give the same values when it is taken back as when it was added. */
  private static void requireRepeatable(Expression value) {
    boolean varies =
        value.find(Expression.Variable.class).stream()
                .anyMatch(variable -> variable.value() == null)
            || Volatility.varies(value)
            || value.find(Expression.ColumnReference.class).stream()
                .anyMatch(column -> Volatility.namesClock(column.name()));
    if (varies) {
      throw new SegueException(
          "`"
              + ExpressionPrinter.print(value)
              + "` depends on the clock, chance or a variable, so an old row could not be taken back. Compute that part in a step before this one.");
    }
  }
}
