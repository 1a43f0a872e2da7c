package dev.segue.execution.stage;

import dev.segue.execution.pipeline.TaskInput;
import dev.segue.execution.reject.CompletionTask;
import dev.segue.execution.task.BlockId;
import dev.segue.execution.task.SourceExpression;
import dev.segue.execution.task.Task;
import dev.segue.planner.binding.Rewritten;
import dev.segue.planner.graph.Operation;
import dev.segue.planner.graph.PlanGraph;
import dev.segue.planner.graph.PlanNode;
import dev.segue.planner.graph.SourceTrace;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.source.Split;
import dev.segue.spi.step.Variables;
import dev.segue.spi.type.StructType;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs the stage that gives a batch's rejected rows the columns which the plan did not read. */
record RejectCompletion(PlanGraph plan, Stages stages, BatchInputs inputs, Variables variables) {
  void run() throws IOException {
    List<BlockId> blocks = stages.partlyReadRejects();
    if (blocks.isEmpty()) {
      return;
    }
    Map<CompletionTask.Edge, CompletionTask.Recipe> recipes = new HashMap<>();
    for (PlanNode node : plan.nodes(Operation.Apply.class)) {
      stages
          .report()
          .step(node.id())
          .partlyRead()
          .forEach(
              input ->
                  recipes.put(
                      new CompletionTask.Edge(node.id(), input), recipe(node.inputs().get(input))));
    }
    Map<String, List<Split>> splits = new HashMap<>();
    plan.operations(Operation.Scan.class)
        .forEach(
            scan ->
                splits.put(
                    scan.name(), inputs.reads(scan).stream().map(TaskInput.Read::split).toList()));
    stages.run(
        blocks.stream()
            .<Task>map(
                block ->
                    new CompletionTask(stages.batch(), stages.nextTask(), block, recipes, splits))
            .toList());
  }

  private CompletionTask.Recipe recipe(PlanNode rows) {
    StructType columns = rows.output().schema();
    Map<String, Map<Integer, SourceExpression>> bySource = new HashMap<>();
    for (int column = 0; column < columns.size(); column++) {
      for (SourceTrace trace : SourceTrace.of(rows, column)) {
        Optional<Expression> value = trace.predictable(variables.values().keySet());
        if (value.isPresent()) {
          bySource
              .computeIfAbsent(trace.scan().name(), unused -> new HashMap<>())
              .put(
                  column,
                  new SourceExpression(Rewritten.bind(value.get(), variables), trace.scan().all()));
        }
      }
    }
    return new CompletionTask.Recipe(columns, bySource);
  }
}
