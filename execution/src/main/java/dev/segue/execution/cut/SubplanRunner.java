package dev.segue.execution.cut;

import dev.segue.execution.pipeline.Pipeline;
import dev.segue.execution.pipeline.TaskInput;
import dev.segue.execution.reject.Rejects;
import dev.segue.execution.stage.BatchInputs;
import dev.segue.execution.stage.Scheduler;
import dev.segue.execution.stage.Stages;
import dev.segue.execution.stage.StaticTables;
import dev.segue.execution.task.BatchInfo;
import dev.segue.execution.task.BlockId;
import dev.segue.execution.task.BoundStep;
import dev.segue.execution.task.Overlap;
import dev.segue.execution.task.Task;
import dev.segue.execution.task.TaskContext;
import dev.segue.execution.task.TaskReport;
import dev.segue.execution.task.TaskRunner;
import dev.segue.execution.task.WorkerProcess;
import dev.segue.planner.context.PlannerContext;
import dev.segue.spi.bytes.KeyHash;
import dev.segue.spi.expression.Environment;
import dev.segue.spi.option.Node;
import dev.segue.spi.source.Split;
import dev.segue.spi.source.StatisticsFilter;
import dev.segue.spi.step.Variables;
import dev.segue.spi.vector.BatchConsumer;
import dev.segue.spi.vector.Values;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs a subplan over splits as tasks, outside any batch, and reduces each split's rows to a small
 * result. Bad records and failed rows are passed over, and nothing is written.
 */
public record SubplanRunner(
    TaskRunner runner, PlannerContext planner, StaticTables tables, Variables variables) {
  private static final int TASKS_PER_THREAD = 4;

  /** Says what to make of a split's rows, in any process. */
  interface Reducer<R extends Serializable> extends Serializable {
    Class<R> resultType();

    Reduction<R> start(Environment environment);
  }

  /**
   * Takes one split's rows after the steps. As a statistics filter, it sees the bounds of the
   * source's rows.
   */
  interface Reduction<R> extends BatchConsumer, StatisticsFilter {
    /**
     * The result, given what the split returned and the positions of the rows on which a step
     * failed.
     */
    R finish(Node returned, List<Long> failed);
  }

  /** Each split's result, in order. The subplan must work row by row. */
  <R extends Serializable> List<R> run(Subplan plan, List<Split> splits, Reducer<R> reducer)
      throws IOException {
    if (splits.isEmpty()) {
      return List.of();
    }
    BatchInfo batch =
        new BatchInfo(
            0,
            Values.micros(planner.clock().instant()),
            KeyHash.DEFAULT_GROUPS,
            Overlap.NONE,
            null,
            false);
    try (Stages stages = new Stages(runner, batch)) {
      BatchInputs anySplit =
          scan -> List.of(new TaskInput.Read(scan.name(), 0, splits.get(0), List.of(), false));
      List<BoundStep> steps =
          new Scheduler(plan.graph(), stages, anySplit, tables, planner, variables)
              .rowsOf(plan.rows())
              .fragments()
              .get(0)
              .steps();
      int each = splits.size() / (runner.parallelism() * TASKS_PER_THREAD) + 1;
      List<Task> tasks = new ArrayList<>();
      for (int from = 0; from < splits.size(); from += each) {
        tasks.add(
            new ReduceTask(
                batch,
                plan.scan().name(),
                List.copyOf(splits.subList(from, Math.min(splits.size(), from + each))),
                steps,
                reducer));
      }
      return stages.runAll(tasks).stream()
          .flatMap(report -> report.results().stream())
          .map(reducer.resultType()::cast)
          .toList();
    }
  }

  private record ReduceTask(
      BatchInfo batch, String source, List<Split> splits, List<BoundStep> steps, Reducer<?> reducer)
      implements Task {
    @Override
    public List<BlockId> inputs() {
      return List.of();
    }

    @Override
    public TaskReport run(WorkerProcess worker, Blocks blocks) throws IOException {
      try (TaskContext task = TaskContext.open(worker, batch, 0, blocks)) {
        for (Split split : splits) {
          Reduction<? extends Serializable> reduction = reducer.start(task.environment());
          List<Node> returned = new ArrayList<>();
          try (Pipeline pipeline = new Pipeline(task, reduction)) {
            pipeline.run(
                steps,
                out ->
                    returned.add(
                        split.read(worker.forSource(source), Rejects.IGNORED, reduction, out)));
          }
          task.report()
              .results()
              .add(reduction.finish(returned.get(0), task.rejects().takePassedOver()));
        }
        return task.finish();
      }
    }
  }
}
