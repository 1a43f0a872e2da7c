package dev.segue.expressions.aggregate;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.expressions.FunctionCatalog;
import dev.segue.expressions.accumulator.Accumulator;
import dev.segue.expressions.accumulator.AggregateFunction;
import dev.segue.spi.error.Names;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Environment;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Expression.Call;
import dev.segue.spi.expression.Expression.ColumnReference;
import dev.segue.spi.expression.Expression.Star;
import dev.segue.spi.expression.Kernel;
import dev.segue.spi.expression.Volatility;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Expressions over aggregates and keys, checked and ready to run. Threads may share it. */
public final class Aggregation {
  private final StructType visible;
  private final StructType hidden;
  private final Environment environment;
  private final Map<String, AggregateCall> calls = new LinkedHashMap<>();
  private final List<Expression> outputs = new ArrayList<>();

  /** What the outputs read: a column for each aggregate call, then the keys. */
  private final StructType results;

  private final List<DataType> resultTypes;

  /** The generation of the groups that are opened now, which is 0 unless outputs were added. */
  private final int generation;

  private Aggregation(
      List<Expression> written,
      StructType visible,
      StructType hidden,
      StructType keys,
      Environment environment) {
    this.visible = visible;
    this.hidden = hidden;
    this.environment = environment;
    generation = 0;
    for (Expression output : written) {
      outputs.add(extractCalls(output, keys));
    }
    results =
        new StructType(
                calls.entrySet().stream()
                    .map(call -> new Field(call.getKey(), call.getValue().type()))
                    .toList())
            .plus(keys.fields());
    resultTypes = compileOutputs().stream().map(Kernel::type).toList();
  }

  private Aggregation(Aggregation plain, List<Integer> generations) {
    visible = plain.visible;
    hidden = plain.hidden;
    environment = plain.environment;
    calls.putAll(plain.calls);
    resultTypes = plain.resultTypes;
    generation = Collections.max(generations);
    String opened = Names.free("generation", name -> plain.results.find(name) < 0);
    List<Field> fields = new ArrayList<>(plain.results.fields());
    fields.add(calls.size(), new Field(opened, Primitive.INT));
    results = new StructType(fields);
    for (int added : generations) {
      Expression output = plain.outputs.get(outputs.size());
      Expression sawAllRows =
          new Call(">=", new ColumnReference(opened), new Expression.Literal(Primitive.INT, added));
      outputs.add(
          added == 0
              ? output
              : new Call("if", sawAllRows, output, new Expression.Literal(Primitive.VOID, null)));
    }
  }

  /**
   * Checks outputs, each of which is an expression over aggregate calls, keys, constants and
   * variables.
   */
  public static Aggregation compile(
      List<Expression> outputs,
      StructType visible,
      StructType hidden,
      StructType keys,
      Environment environment) {
    return new Aggregation(outputs, visible, hidden, keys, environment);
  }

  /**
   * The same outputs, of which some were added while groups were open. A group's state then ends
   * with the generation in which it was opened, and an output of a later generation is null for it.
   *
   * @param generations one for each output, counted from 0
   */
  public Aggregation addedIn(List<Integer> generations) {
    return generations.stream().allMatch(added -> added == 0)
        ? this
        : new Aggregation(this, generations);
  }

  public List<DataType> resultTypes() {
    return resultTypes;
  }

  /**
   * Describes the state, as in {@code count(*): count; sum(amount): double}. Bytes written by one
   * aggregation may be merged by another with the same layout.
   */
  public String layout() {
    return String.join("; ", layouts());
  }

  /** The same, call by call. */
  public List<String> layouts() {
    return calls.values().stream().map(AggregateCall::layout).toList();
  }

  /** The calls, in the order of {@link #layouts}. */
  public List<Call> calls() {
    return calls.values().stream().map(AggregateCall::call).toList();
  }

  public Accumulators newAccumulators() {
    return newAccumulators(UnaryOperator.identity());
  }

  /**
   * Accumulators that subtract the rows which are deletes, exactly. All the calls must be counts,
   * sums or means.
   */
  public Accumulators newSignedAccumulators() {
    return newAccumulators(Accumulator::signed);
  }

  /** See {@link Accumulator#forFrame}. */
  public Accumulators newFrameAccumulators(boolean bounded) {
    return newAccumulators(accumulator -> accumulator.forFrame(bounded));
  }

  private Accumulators newAccumulators(UnaryOperator<Accumulator> variant) {
    return new Accumulators(
        List.copyOf(calls.values()), generation, variant, inputCompiler(), this::compileOutputs);
  }

  private ExpressionCompiler inputCompiler() {
    return new ExpressionCompiler(visible, hidden, environment);
  }

  private List<Kernel> compileOutputs() {
    return outputs.stream().map(new ExpressionCompiler(results, environment)::compile).toList();
  }

  /** Replaces each aggregate call with the column that will hold its result. */
  private Expression extractCalls(Expression expression, StructType keys) {
    StructType input = visible.plus(hidden.fields());
    Optional<AggregateFunction> function = FunctionCatalog.aggregateOf(expression);
    if (function.isPresent()) {
      AggregateCall call =
          new AggregateCall(function.get(), (Call) expression, input, inputCompiler());
      // The space keeps the name apart from a key's, which may be any text.
      String name = keys.find(call.text()) < 0 ? call.text() : call.text() + " ";
      calls.putIfAbsent(name, call);
      return new ColumnReference(name);
    }
    if (expression instanceof ColumnReference column
        && keys.find(column.name()) < 0
        && !Volatility.namesClock(column.name())) {
      String name = input.name(input.plus(keys.fields()).indexOf(column.name()));
      throw new SegueException(
          "the column `"
              + name
              + "` is neither grouped by nor inside an aggregate. Add it to `groupBy`, or use an aggregate such as `first("
              + Field.quote(name)
              + ")`.");
    }
    if (expression instanceof Star star && star.base() == null) {
      throw new SegueException("`*` must be inside an aggregate here, as in `count(*)`");
    }
    return expression.mapChildren(child -> extractCalls(child, keys));
  }
}
