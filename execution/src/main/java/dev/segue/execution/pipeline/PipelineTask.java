package dev.segue.execution.pipeline;

import dev.segue.execution.task.BatchInfo;
import dev.segue.execution.task.BlockId;
import dev.segue.execution.task.Task;
import dev.segue.execution.task.TaskContext;
import dev.segue.execution.task.TaskReport;
import dev.segue.execution.task.WorkerProcess;
import dev.segue.spi.sink.SinkWriter;
import dev.segue.spi.vector.BatchConsumer;
import java.io.IOException;
import java.io.Serializable;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Pushes fragments through their steps, in order, into one destination.
 *
 * @param number its place among all the tasks of the batch
 */
public record PipelineTask(
    BatchInfo batch, int number, List<Fragment> fragments, Destination destination)
    implements Task {
  /** Where a stage's rows end. */
  public interface Destination extends Serializable {
    /** Takes all that a feed gives. */
    void drain(Pipeline.Feed rows, TaskContext task) throws IOException;
  }

  /** In a block. */
  public record Keep() implements Destination {
    @Override
    public void drain(Pipeline.Feed rows, TaskContext task) throws IOException {
      rows.into(batch -> task.write(BlockId.ROWS, batch));
    }
  }

  /** With the writers of an output's sink. */
  public record Write(String output, SinkWriter.Factory writers) implements Destination {
    @Override
    public void drain(Pipeline.Feed rows, TaskContext task) throws IOException {
      TaskReport.SinkReport report = task.report().sink(output);
      try (SinkWriter writer = open(task)) {
        rows.into(
            batch -> {
              writer.write(batch);
              report.addRows(batch.size());
            });
        report.addStaged(task.number(), writer);
      }
    }

    SinkWriter open(TaskContext task) throws IOException {
      return writers.open(
          task.worker().workerFor("sink " + output), task.batch().id(), task.number());
    }
  }

  @Override
  public List<BlockId> inputs() {
    Set<BlockId> blocks = new LinkedHashSet<>();
    for (Fragment fragment : fragments) {
      for (TaskInput input : fragment.inputs()) {
        if (input instanceof TaskInput.Stored stored) {
          blocks.add(stored.block());
          blocks.addAll(stored.drops());
        }
      }
    }
    return List.copyOf(blocks);
  }

  @Override
  public TaskReport run(WorkerProcess worker, Blocks blocks) throws IOException {
    try (TaskContext task = TaskContext.open(worker, batch, number, blocks)) {
      destination.drain(end -> push(task, end), task);
      return task.finish();
    }
  }

  private void push(TaskContext task, BatchConsumer end) throws IOException {
    for (Fragment fragment : fragments) {
      InputReader reader = InputReader.of(fragment, task);
      try (Pipeline pipeline = new Pipeline(task, end)) {
        pipeline.run(
            fragment.steps(),
            reader::before,
            out -> {
              for (TaskInput input : fragment.inputs()) {
                reader.read(input, out);
              }
            });
      }
    }
  }
}
