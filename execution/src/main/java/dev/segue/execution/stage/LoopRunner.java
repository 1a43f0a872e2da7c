package dev.segue.execution.stage;

import static java.util.Objects.requireNonNull;

import dev.segue.execution.pipeline.TaskInput;
import dev.segue.expressions.cast.Casts;
import dev.segue.planner.binding.Rewritten;
import dev.segue.planner.graph.LoopProperties;
import dev.segue.planner.graph.Operation;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Environment;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Expression.Literal;
import dev.segue.spi.expression.ExpressionPrinter;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.step.Variables;
import dev.segue.spi.type.DataType;
import dev.segue.spi.vector.Vectors;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Runs a {@code loop}: a stage or more for each iteration, with the variables updated in between.
 */
record LoopRunner(
    Operation.Loop loop, Stages stages, Environment environment, Map<String, Literal> carried) {
  /** Schedules one iteration's steps and its update. */
  interface Body {
    Flow over(Flow rows, Variables variables) throws IOException;
  }

  Flow run(Stages.Done first, Body body, Variables outer) throws IOException {
    Stages.Done input = first;
    LoopProperties settings =
        within(() -> NodeReader.read(loop.properties().bind(outer), LoopProperties.class));
    Map<String, Literal> values = new LinkedHashMap<>(settings.vars());
    if (settings.carry()) {
      values.replaceAll(carried::getOrDefault);
    }
    update(values, Map.copyOf(values));
    List<TaskInput> output = new ArrayList<>();
    int previous = stages.mark();
    for (int iteration = 1; ; iteration++) {
      int current = stages.mark();
      Variables variables = outer.with(values);
      Stages.Done rows = stages.keep(body.over(input.rows(), variables));
      if (settings.output() == LoopProperties.Output.LAST) {
        output.clear();
        stages.release(previous, current);
        previous = current;
      }
      rows.rows().fragments().forEach(fragment -> output.addAll(fragment.inputs()));
      input = loop.feedback() ? rows : input;
      List<byte[]> partials = stages.report().summaries(loop.update().id());
      update(
          values,
          within(
              () -> new Summary(loop.update(), variables, environment).addAll(partials).values()));
      partials.clear();
      Expression condition = loop.condition();
      if (condition == null
          || !within(() -> Rewritten.holds(condition, outer.with(values), environment))) {
        break;
      }
      if (iteration >= settings.maxIterations()) {
        throw endless(settings.maxIterations(), values);
      }
    }
    if (settings.carry()) {
      carried.putAll(values);
    }
    return Flow.of(output);
  }

  /** Gives variables new values, each cast to its variable's type. */
  private void update(Map<String, Literal> values, Map<String, Literal> updated) {
    updated.forEach(
        (name, value) -> {
          DataType type = requireNonNull(loop.types().get(name));
          try {
            values.put(
                name,
                new Literal(
                    type,
                    Casts.cast(Vectors.constant(value.type(), value.value(), 1), type).value(0)));
          } catch (SegueException e) {
            throw blame(e.within("the variable `" + name + "`"));
          }
        });
  }

  private SegueException endless(int most, Map<String, Literal> values) {
    String shown =
        values.entrySet().stream()
            .map(value -> "$" + value.getKey() + " = " + ExpressionPrinter.print(value.getValue()))
            .collect(Collectors.joining(", "));
    return blame(
        new SegueException(
                "`while` still holds after "
                    + most
                    + " iterations, which is `maxIterations`. The batch was not committed.")
            .withNote("Variables: " + shown));
  }

  private <T> T within(Supplier<T> work) {
    try {
      return work.get();
    } catch (SegueException e) {
      throw loop.properties().explain(blame(e));
    }
  }

  private SegueException blame(SegueException error) {
    return error.within(LoopProperties.NAME).at(loop.properties().properties().location());
  }
}
