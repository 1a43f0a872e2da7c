package dev.segue.planner.sql;

import dev.segue.planner.graph.PlanNode;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.option.Node;
import dev.segue.spi.sink.OutputMode;
import dev.segue.spi.step.Component;
import dev.segue.spi.type.StructType;
import java.util.List;

/** What a query needs of analysis, at one place in a job. */
public interface GraphBuilder {
  /** The rows of a stream or a static table, which is written as a step's second input is. */
  PlanNode input(Node written);

  /** The node of a step with one input or two. */
  PlanNode step(Component step, List<PlanNode> inputs);

  /** The rows of several nodes with the same columns. */
  PlanNode union(List<PlanNode> members);

  /** Throws if an expression cannot be computed from rows with some columns. */
  void check(Expression value, StructType columns);

  /** The mode of the output that the rows feed. */
  OutputMode mode();
}
