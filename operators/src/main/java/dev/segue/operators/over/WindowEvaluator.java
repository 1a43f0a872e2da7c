package dev.segue.operators.over;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.expressions.FunctionCatalog;
import dev.segue.expressions.accumulator.AggregateFunction;
import dev.segue.expressions.aggregate.Aggregation;
import dev.segue.operators.ordering.SortOrder;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.KeyTable;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Environment;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.ExpressionPrinter;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.Vector;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A step's functions, compiled for one thread. Aggregates with the same frame share their work. */
final class WindowEvaluator {
  private final PartitionState state = new PartitionState();
  private final List<WindowFunction> functions = new ArrayList<>();
  private final SortOrder rest;
  private final SortOrder ties;
  private final ByteWriter summary = new ByteWriter(64);

  /** For each of the functions' results in turn, the number of its call. */
  private final List<Integer> callOfResult = new ArrayList<>();

  WindowEvaluator(
      List<Expression.Over> calls, WindowOrder order, StructType input, Environment environment) {
    ExpressionCompiler compiler = new ExpressionCompiler(input, environment);
    Function<List<Expression>, Aggregation> aggregation =
        values ->
            Aggregation.compile(values, input, StructType.EMPTY, StructType.EMPTY, environment);
    rest = new SortOrder(order.rest(), compiler);
    ties = new SortOrder(order.ties(), compiler);
    List<Expression> called =
        calls.stream().map(over -> withoutIdleDistinct(over.function())).toList();
    Map<TrailingFrame, List<Integer>> byFrame = new LinkedHashMap<>();
    for (int number = 0; number < calls.size(); number++) {
      Expression.Over over = calls.get(number);
      Expression function = called.get(number);
      Optional<AggregateFunction> aggregate = FunctionCatalog.aggregateOf(function);
      WindowFunction own;
      if (aggregate.isEmpty()) {
        own = frameless(function, compiler);
      } else {
        TrailingFrame frame = TrailingFrame.of(over.window().frame(), order, compiler);
        own =
            overValues(
                aggregate.get(),
                ((Expression.Call) function).distinct(),
                frame,
                aggregation.apply(List.of(function)));
        if (own == null) {
          byFrame.computeIfAbsent(frame, unused -> new ArrayList<>()).add(number);
          continue;
        }
      }
      functions.add(own);
      callOfResult.add(number);
    }
    byFrame.forEach(
        (frame, numbers) -> {
          functions.add(
              new TwoStacks(
                  frame, aggregation.apply(numbers.stream().map(called::get).toList()), state));
          callOfResult.addAll(numbers);
        });
  }

  PartitionState state() {
    return state;
  }

  /** The type of each call. */
  List<DataType> types() {
    return byCall(functions.stream().flatMap(function -> function.types().stream()).toList());
  }

  String layout() {
    return functions.stream().map(WindowFunction::layout).collect(Collectors.joining("; "));
  }

  /** Throws if an argument or a sort key cannot be computed for one of some rows. */
  void check(Batch rows) {
    rest.evaluate(rows);
    functions.forEach(function -> function.check(rows));
  }

  /** Sorts rows that are in time order. */
  Partitions partition(Batch rows, BytesVector keys, long[] times) {
    return new Partitions(rows, keys, times, rest, ties);
  }

  /** Adds rows to their partitions, and gives a column for each call. */
  WindowFunction.Results evaluate(Partitions partitions) {
    List<WindowFunction.Results> results = new ArrayList<>();
    for (WindowFunction function : functions) {
      function.begin(partitions);
      for (int partition = 0; partition < partitions.count(); partition++) {
        int end = partitions.start(partition + 1);
        function.restore(state.open(partitions.keys(), partition, results.size()));
        function.advance(partitions, partitions.start(partition), end);
        summary.resize(0);
        function.save(summary);
        state.putSummary(summary, function.expiryOf(partitions.time(end - 1)));
      }
      results.add(function.end());
    }
    return places ->
        byCall(results.stream().flatMap(result -> result.at(places).stream()).toList());
  }

  /** One row with what is stored of a partition, and a column for each call. */
  List<Vector> show(KeyTable keys, int partition) {
    List<Vector> results = new ArrayList<>();
    for (int number = 0; number < functions.size(); number++) {
      functions.get(number).restore(state.open(keys, partition, number));
      results.addAll(functions.get(number).show());
    }
    return byCall(results);
  }

  private <T> List<T> byCall(List<T> results) {
    List<T> ordered = new ArrayList<>(results);
    for (int result = 0; result < results.size(); result++) {
      ordered.set(callOfResult.get(result), results.get(result));
    }
    return ordered;
  }

  /** Repeats change no extreme, so it need not keep its values. */
  private static Expression withoutIdleDistinct(Expression function) {
    return function instanceof Expression.Call call && List.of("min", "max").contains(call.name())
        ? new Expression.Call(call.name(), call.arguments(), false, call.filter())
        : function;
  }

  private WindowFunction frameless(Expression function, ExpressionCompiler compiler) {
    if (function instanceof Expression.Call call && !call.distinct() && call.filter() == null) {
      if (call.name().equals("lag")) {
        return new Lag(call, compiler, state);
      }
      for (Ranking.Kind kind : Ranking.Kind.values()) {
        if (kind.name().equalsIgnoreCase(call.name()) && call.arguments().isEmpty()) {
          return new Ranking(kind);
        }
      }
    }
    throw new SegueException(
            "`" + ExpressionPrinter.print(function) + "` cannot stand before `over`.")
        .withNote(
            "An aggregate can, and so can `lag(x)`, `row_number()`, `rank()` and `dense_rank()`. None of them looks at later rows.");
  }

  /**
   * The function for an aggregate whose state grows with its values; null for one that {@link
   * TwoStacks} serves.
   */
  private @Nullable WindowFunction overValues(
      AggregateFunction function, boolean distinct, TrailingFrame frame, Aggregation aggregation) {
    if ((function.name().equals("count") && distinct)
        || (function.name().equals("approx_count_distinct") && frame.isBounded())) {
      return new DistinctCount(frame, aggregation, state);
    }
    boolean isSet = distinct || function.name().equals("collect_set");
    if (!frame.isBounded() || !(isSet || function.keepsValues())) {
      return null;
    }
    return aggregation.newFrameAccumulators(true).retracts()
        ? new Retracting(frame, aggregation, state)
        : new Collecting(frame, aggregation, isSet, state);
  }
}
