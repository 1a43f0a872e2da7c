package dev.segue.planner.analysis;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.planner.binding.ReferenceRewriter;
import dev.segue.planner.binding.Scope;
import dev.segue.planner.graph.Operation;
import dev.segue.planner.graph.PlanNode;
import dev.segue.planner.sql.GraphBuilder;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.option.Node;
import dev.segue.spi.sink.OutputMode;
import dev.segue.spi.step.Component;
import dev.segue.spi.type.StructType;
import java.util.List;

/** Gives a query's steps their place in a job. */
record SqlGraph(StepAnalyzer steps, StepPlanner planner, Scope scope, Placement placement)
    implements GraphBuilder {
  @Override
  public PlanNode input(Node written) {
    return steps.otherInput(written, placement);
  }

  @Override
  public PlanNode step(Component step, List<PlanNode> inputs) {
    return inputs.size() == 1
        ? steps.analyse(List.of(step), inputs.get(0), scope, placement)
        : steps.define(step, inputs, scope, placement);
  }

  @Override
  public PlanNode union(List<PlanNode> members) {
    return planner.node(
        new Operation.Union(), members, ChangeTypes.requirePlain(members.get(0).output()));
  }

  @Override
  public void check(Expression value, StructType columns) {
    new ExpressionCompiler(columns, planner.context().environment(() -> 0))
        .compile(ReferenceRewriter.type(value, scope));
  }

  @Override
  public OutputMode mode() {
    return placement.mode();
  }
}
