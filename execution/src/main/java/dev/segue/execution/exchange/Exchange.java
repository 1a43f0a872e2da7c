package dev.segue.execution.exchange;

import dev.segue.execution.pipeline.Pipeline;
import dev.segue.execution.pipeline.PipelineTask;
import dev.segue.execution.task.BoundStep;
import dev.segue.execution.task.LentPlan;
import dev.segue.execution.task.TaskContext;
import dev.segue.planner.graph.Step;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.step.Distribution;
import dev.segue.spi.step.StepPlan;
import dev.segue.spi.vector.BatchConsumer;
import java.io.IOException;

/**
 * Sends one input of a stateful step to its key groups. What travels is a page: a batch in the
 * order of its last column, the key group.
 */
public record Exchange(BoundStep bound, KeyRanges ranges) implements PipelineTask.Destination {
  @Override
  public void drain(Pipeline.Feed rows, TaskContext task) throws IOException {
    Step step = bound.defined();
    try (LentPlan lent =
        blaming(() -> task.worker().borrowPlan(bound, task.batch().timeMicros()))) {
      PartitionedOutput output = blaming(() -> open(lent.plan(), task));
      BatchConsumer send = batch -> runBlaming(() -> output.add(batch));
      // Rows that go by key were counted in the step's local pass.
      rows.into(
          output instanceof RowOutput
              ? send
              : Pipeline.counting(task.report().step(step.id())::countIn, send));
      runBlaming(output::finish);
    }
  }

  private PartitionedOutput open(StepPlan plan, TaskContext task) {
    Distribution distribution = plan.distributions().get(bound.input());
    if (distribution instanceof Distribution.ByKey byKey) {
      return new RowOutput(byKey.keys(), bound, ranges, task);
    }
    return new MessageOutput(
        distribution instanceof Distribution.KeysOnly keysOnly
            ? keysOnly.combiner()
            : ((Distribution.Combined) distribution).combiner(),
        bound,
        ranges,
        task);
  }

  private interface Work {
    void run() throws IOException;
  }

  private interface Call<T> {
    T get() throws IOException;
  }

  private void runBlaming(Work work) throws IOException {
    try {
      work.run();
    } catch (SegueException e) {
      throw bound.defined().blame(e);
    }
  }

  private <T> T blaming(Call<T> call) throws IOException {
    try {
      return call.get();
    } catch (SegueException e) {
      throw bound.defined().blame(e);
    }
  }
}
