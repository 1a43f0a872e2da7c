package dev.segue.planner.graph;

import dev.segue.expressions.aggregate.Aggregation;
import dev.segue.planner.binding.Rewritten;
import dev.segue.spi.error.Location;
import dev.segue.spi.expression.Environment;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.step.Variables;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.StructType;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/**
 * Passes rows on, and aggregates them for an export or a loop's update.
 *
 * @param values the expressions, by the variable that each gives
 */
public record Summarise(
    NodeId id,
    Map<String, Expression> values,
    List<DataType> types,
    StreamType input,
    Location location)
    implements Operation, RowStep {
  /**
   * Starts the name of a hidden copy of a source's column, which an export reads. No expression can
   * spell it by accident.
   */
  public static final String COPY = "\u0000";

  /** Compiles the expressions with their variables bound. */
  public Aggregation compile(Variables variables, Environment environment) {
    List<Expression> bound =
        values.values().stream().map(value -> Rewritten.bind(value, variables)).toList();
    return Aggregation.compile(
        bound, input.schema(), input.hidden(), StructType.EMPTY, environment);
  }

  @Override
  public <R> R accept(Visitor<R> visitor, PlanNode node) throws IOException {
    return visitor.rowStep(this, node);
  }
}
