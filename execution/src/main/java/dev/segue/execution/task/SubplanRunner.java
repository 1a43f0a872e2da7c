package dev.segue.execution.task;

import dev.segue.expressions.Environment;
import dev.segue.model.connector.Sieve;
import dev.segue.model.connector.Split;
import dev.segue.model.connector.StagingSink;
import dev.segue.model.connector.Worker;
import dev.segue.model.tree.Node;
import dev.segue.model.vector.Batch;
import dev.segue.model.vector.BatchConsumer;
import dev.segue.planner.analysis.Step;
import dev.segue.planner.analysis.Subplan;
import dev.segue.planner.binding.Rewritten;
import dev.segue.planner.step.KeyedOperation;
import dev.segue.planner.step.Variables;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Runs a subplan over splits as tasks, outside any batch, and reduces each split's rows to a small
 * result. Bad records are passed over, and nothing is written.
 */
public record SubplanRunner(TaskRunner runner, Variables variables, long timeMicros) {
  /** Its tasks write no blocks, so their stage needs no number of its own. */
  private static final int STAGE = -2;

  private static final int TASKS_PER_THREAD = 4;

  /** Says what to make of a split's rows, in any process. */
  public interface Reducer<R extends Serializable> extends Serializable {
    Class<R> resultType();

    Reduction<R> start(Environment environment);
  }

  /**
   * Takes one split's rows after the steps. As a sieve, it sees the bounds of the source's rows.
   */
  public interface Reduction<R> extends BatchConsumer, Sieve {
    /** The result, given what the split returned. */
    R finish(Node returned);
  }

  /** Each split's result, in order. The subplan must work row by row. */
  public <R extends Serializable> List<R> run(Subplan plan, List<Split> splits, Reducer<R> reducer)
      throws IOException {
    int each = splits.size() / (runner.parallelism() * TASKS_PER_THREAD) + 1;
    BatchInfo batch =
        new BatchInfo(
            0,
            timeMicros,
            new KeyedOperation.Watermarks(Long.MIN_VALUE, Long.MIN_VALUE),
            Overlap.NONE,
            new Discard(),
            false);
    List<Task> tasks = new ArrayList<>();
    for (int from = 0; from < splits.size(); from += each) {
      List<Split> share = List.copyOf(splits.subList(from, Math.min(splits.size(), from + each)));
      tasks.add(new ReduceTask(batch, plan.scan().name(), share, plan.steps(), variables, reducer));
    }
    try {
      return tasks.isEmpty()
          ? List.of()
          : runner.run(STAGE, tasks).stream()
              .flatMap(report -> report.reductions.stream())
              .map(reducer.resultType()::cast)
              .toList();
    } finally {
      runner.release(STAGE);
    }
  }

  private record ReduceTask(
      BatchInfo batch,
      String source,
      List<Split> splits,
      List<Step> steps,
      Variables variables,
      Reducer<?> reducer)
      implements Task {
    @Override
    public List<BlockId> inputs() {
      return List.of();
    }

    @Override
    public TaskReport run(WorkerProcess worker, Blocks blocks) throws IOException {
      TaskReport report = new TaskReport();
      Environment environment = worker.surroundings().environment(batch::timeMicros);
      List<Lane.BoundStep> bound = bind(steps, environment);
      try (Rejects rejects = new Rejects(batch, 0, worker, report)) {
        for (Split split : splits) {
          Reduction<? extends Serializable> reduction = reducer.start(environment);
          List<Node> returned = new ArrayList<>();
          try (Pipeline pipeline = new Pipeline(worker, batch, report, reduction)) {
            pipeline.run(
                bound,
                out ->
                    returned.add(
                        split.read(worker.forSource(source), rejects.of(source), reduction, out)));
          }
          report.reductions.add(reduction.finish(returned.get(0)));
        }
      }
      return report;
    }

    private List<Lane.BoundStep> bind(List<Step> written, Environment environment) {
      List<Lane.BoundStep> bound = new ArrayList<>();
      for (Step step : written) {
        if (step instanceof Step.Branch branch) {
          boolean holds = Rewritten.holds(branch.condition(), variables, environment);
          bound.addAll(bind(holds ? branch.then() : branch.otherwise(), environment));
        } else {
          bound.add(new Lane.BoundStep(step, variables));
        }
      }
      return bound;
    }
  }

  /** A bad record is reported when a batch reads it. */
  private record Discard() implements StagingSink.Writers, StagingSink.Writer {
    @Override
    public StagingSink.Writer open(Worker worker, long batchId, int task) {
      return this;
    }

    @Override
    public void write(Batch rows) {}

    @Override
    public Optional<String> finish() {
      return Optional.empty();
    }

    @Override
    public void close() {}
  }
}
