package dev.segue.execution.stage;

import static java.util.Objects.requireNonNull;

import dev.segue.execution.exchange.KeyRanges;
import dev.segue.execution.exchange.StateTask;
import dev.segue.execution.pipeline.Fragment;
import dev.segue.execution.pipeline.PipelineTask;
import dev.segue.execution.pipeline.TaskInput;
import dev.segue.execution.pipeline.WriteIfMany;
import dev.segue.execution.task.BlockId;
import dev.segue.execution.task.BoundStep;
import dev.segue.execution.task.Task;
import dev.segue.planner.graph.Reshape;
import dev.segue.planner.graph.Step;
import dev.segue.spi.step.Distribution;
import dev.segue.spi.step.Variables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Runs a stateful step over all its key groups, whether they get rows or not.
 *
 * @param sent the stages that have put its keyed inputs into pages
 */
record StateStage(
    Stages stages,
    BatchInputs.StepState state,
    BoundStep bound,
    KeyRanges ranges,
    SortedMap<Integer, Stages.Done> sent) {
  /** Runs it, and keeps its rows. */
  Flow rows() throws IOException {
    Stages.Done received = stages.run(tasksInto(new PipelineTask.Keep()));
    Step step = state.step();
    if (!step.takes(0, Distribution.KeysOnly.class)) {
      return received.rows();
    }
    Flow kept =
        Flow.of(
            requireNonNull(sent.get(0))
                .kept(sender -> received.blocks(KeyRanges.bucketOf(sender))));
    return step.input(0).hidden().size() == 0
        ? kept
        : kept.then(new BoundStep(Reshape.byName(step.input(0), step.output()), Variables.NONE));
  }

  /**
   * Runs it, and its rows through more steps into a sink's writers. A task with many rows does that
   * itself, so that they are never all in memory.
   */
  void write(List<BoundStep> steps, PipelineTask.Write write) throws IOException {
    // Kept rows can be shared out evenly, even if they all come from one key.
    if (state.step().takes(0, Distribution.KeysOnly.class) || !keepsAllThreadsBusy()) {
      stages.write(rows().then(steps), write);
      return;
    }
    List<StateTask> tasks = tasksInto(new WriteIfMany(steps, write, Stages.LEAST_ROWS_PER_TASK));
    Stages.Done done = stages.run(tasks);
    if (done.reports().stream().allMatch(task -> task.sink(write.output()).rows() == 0)) {
      stages.write(done.rows().then(steps), write);
      return;
    }
    // Each task's number gives its rows their place among those that are written already.
    List<Task> rest = new ArrayList<>();
    for (TaskInput.Stored kept : done.kept(task -> List.of())) {
      List<Fragment> fragments = List.of(new Fragment(List.of(kept), steps));
      rest.add(
          new PipelineTask(
              stages.batch(), tasks.get(kept.block().task()).number(), fragments, write));
    }
    stages.run(rest);
  }

  /** Whether each thread has a task, and none was sent half as much again as its share. */
  private boolean keepsAllThreadsBusy() {
    int threads = stages.runner().parallelism();
    LongSummaryStatistics rows =
        IntStream.range(0, ranges.tasks())
            .map(KeyRanges::bucketOf)
            .mapToLong(
                bucket -> sent.values().stream().mapToLong(input -> input.rowsIn(bucket)).sum())
            .summaryStatistics();
    return ranges.tasks() == threads && 2 * rows.getMax() * threads <= 3 * rows.getSum();
  }

  private List<StateTask> tasksInto(PipelineTask.Destination destination) {
    List<StateTask> tasks = new ArrayList<>();
    for (int task = 0; task < ranges.tasks(); task++) {
      SortedMap<Integer, List<BlockId>> pages = new TreeMap<>();
      int bucket = KeyRanges.bucketOf(task);
      sent.forEach((input, stage) -> pages.put(input, stage.blocks(bucket)));
      tasks.add(
          new StateTask(
              stages.batch(),
              stages.nextTask(),
              bound,
              state.requests(ranges.firstGroup(task), ranges.firstGroup(task + 1)),
              pages,
              destination));
    }
    return tasks;
  }
}
