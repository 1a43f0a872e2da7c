package dev.segue.execution.stage;

import dev.segue.expressions.aggregate.Accumulators;
import dev.segue.expressions.aggregate.Aggregation;
import dev.segue.planner.graph.Summarise;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.expression.Environment;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.step.Variables;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Vector;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Merges the partial aggregates that tasks report for an export or a loop's update. */
public final class Summary {
  private final Summarise step;
  private final Aggregation aggregation;
  private final Accumulators accumulators;

  public Summary(Summarise step, Variables variables, Environment environment) {
    this.step = step;
    this.aggregation = step.compile(variables, environment);
    this.accumulators = aggregation.newAccumulators();
  }

  /** Adds partial aggregates, which are in read order. */
  public Summary addAll(List<byte[]> partials) {
    partials.forEach(partial -> accumulators.merge(0, new ByteReader(partial)));
    return this;
  }

  /** What its bytes mean. */
  public String layout() {
    return aggregation.layout();
  }

  /** All that was added, as one partial aggregate. */
  public byte[] toBytes() {
    ByteWriter bytes = new ByteWriter(64);
    accumulators.write(0, bytes);
    return bytes.toByteArray();
  }

  /** Each variable's value. */
  public Map<String, Expression.Literal> values() {
    List<Vector> results = accumulators.finish(new int[1], 1, new Batch(List.of(), 1));
    Map<String, Expression.Literal> values = new LinkedHashMap<>();
    for (String name : step.values().keySet()) {
      values.put(
          name,
          new Expression.Literal(
              step.types().get(values.size()), results.get(values.size()).value(0)));
    }
    return values;
  }
}
