package dev.segue.execution.stage;

import dev.segue.execution.pipeline.Delivery;
import dev.segue.execution.pipeline.Fragment;
import dev.segue.execution.pipeline.PipelineTask;
import dev.segue.execution.pipeline.TaskInput;
import dev.segue.execution.task.BatchInfo;
import dev.segue.execution.task.BlockId;
import dev.segue.execution.task.BoundStep;
import dev.segue.execution.task.Task;
import dev.segue.execution.task.TaskReport;
import dev.segue.execution.task.TaskRunner;
import dev.segue.spi.vector.Batch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;

/** Divides flows among tasks, runs them as stages, and collects their reports. */
public final class Stages implements AutoCloseable {
  /** Fewer rows than this are not worth a thread, or a file, of their own. */
  static final long LEAST_ROWS_PER_TASK = 16_384;

  private static final int TASKS_PER_THREAD = 4;

  private final TaskRunner runner;
  private final BatchInfo batch;
  private final TaskReport report = new TaskReport();
  private final List<BlockId> partlyReadRejects = new ArrayList<>();
  private int nextStage;
  private int nextTask;

  /** A stage that has run. */
  record Done(int stage, List<TaskReport> reports) {
    /** The blocks of a bucket that hold anything, in the order of their tasks. */
    List<BlockId> blocks(int bucket) {
      return IntStream.range(0, reports.size())
          .filter(task -> reports.get(task).rowsIn(bucket) > 0)
          .mapToObj(task -> new BlockId(stage, task, bucket))
          .toList();
    }

    long rowsIn(int bucket) {
      return reports.stream().mapToLong(task -> task.rowsIn(bucket)).sum();
    }

    /** The rows that it kept, less those that some blocks list for each task. */
    List<TaskInput.Stored> kept(IntFunction<List<BlockId>> drops) {
      return blocks(BlockId.ROWS).stream()
          .map(
              block ->
                  new TaskInput.Stored(
                      block,
                      drops.apply(block.task()),
                      0,
                      reports.get(block.task()).rowsIn(BlockId.ROWS)))
          .toList();
    }

    Flow rows() {
      return Flow.of(kept(task -> List.of()));
    }
  }

  public Stages(TaskRunner runner, BatchInfo batch) {
    this.runner = runner;
    this.batch = batch;
  }

  /** All that the tasks so far have reported. */
  public TaskReport report() {
    return report;
  }

  /**
   * Runs a flow into a sink's writers, with one task, and so one file, for each thread that it is
   * worth.
   */
  void write(Flow flow, PipelineTask.Write write) throws IOException {
    run(flow, threadsFor(flow.rows()), write);
  }

  /** Runs a flow into sinks of the tasks' own. */
  public void deliver(Flow flow, Delivery delivery) throws IOException {
    run(flow, threadsFor(flow.rows()), delivery);
  }

  public boolean isOnCluster() {
    return runner.isCluster();
  }

  /** Runs a flow, and gives an output's rows to the coordinator until this is closed. */
  public Iterable<Batch> collect(Flow flow, String output) throws IOException {
    Done done = keep(flow);
    report.sink(output).addRows(done.rows().rows());
    return read(done);
  }

  /** Runs some tasks as one stage. */
  public List<TaskReport> runAll(List<Task> tasks) throws IOException {
    return run(tasks).reports();
  }

  /** Frees every block. */
  @Override
  public void close() {
    IntStream.range(0, nextStage).forEach(runner::release);
  }

  TaskRunner runner() {
    return runner;
  }

  BatchInfo batch() {
    return batch;
  }

  /** The number of a new task. */
  int nextTask() {
    return nextTask++;
  }

  /** The rejects so far that wait for their other columns. */
  List<BlockId> partlyReadRejects() {
    return List.copyOf(partlyReadRejects);
  }

  int threadsFor(long rows) {
    return (int) Math.max(1, Math.min(runner.parallelism(), rows / LEAST_ROWS_PER_TASK));
  }

  Iterable<Batch> read(Done done) {
    List<BlockId> blocks = done.blocks(BlockId.ROWS);
    return () ->
        blocks.stream()
            .flatMap(block -> StreamSupport.stream(runner.read(block).spliterator(), false))
            .iterator();
  }

  Done keep(Flow flow) throws IOException {
    return spread(flow, new PipelineTask.Keep());
  }

  /**
   * Runs a flow in several tasks a thread, which evens out wrong estimates. Splits may wait for a
   * network, so even small ones run side by side.
   */
  Done spread(Flow flow, PipelineTask.Destination destination) throws IOException {
    int threads = threadsFor(flow.rows());
    return run(
        flow,
        threads > 1 ? threads * TASKS_PER_THREAD : flow.readsSplits() ? runner.parallelism() : 1,
        destination);
  }

  /**
   * Runs a flow and then a step in one task. The step of a static table runs even if there is no
   * row.
   */
  Done gather(Flow flow, BoundStep step) throws IOException {
    if (flow.isEmpty() && step.defined().output().bounded()) {
      List<Fragment> nothing = List.of(new Fragment(List.of(), List.of(step)));
      return run(List.of(new PipelineTask(batch, nextTask(), nothing, new PipelineTask.Keep())));
    }
    return run(flow.then(step), 1, new PipelineTask.Keep());
  }

  Done run(List<? extends Task> tasks) throws IOException {
    int stage = nextStage++;
    Done done =
        new Done(stage, tasks.isEmpty() ? List.of() : runner.run(stage, List.copyOf(tasks)));
    done.reports().forEach(report::addAll);
    partlyReadRejects.addAll(done.blocks(BlockId.PARTLY_READ_REJECTS));
    return done;
  }

  /** The number that the next stage gets. */
  int mark() {
    return nextStage;
  }

  /** Frees the stages from one mark up to another, unless they hold rejects. */
  void release(int from, int to) {
    IntStream.range(from, to)
        .filter(stage -> partlyReadRejects.stream().noneMatch(block -> block.stage() == stage))
        .forEach(runner::release);
  }

  private Done run(Flow flow, int tasks, PipelineTask.Destination destination) throws IOException {
    return run(
        flow.share(tasks).stream()
            .<Task>map(share -> new PipelineTask(batch, nextTask(), share, destination))
            .toList());
  }
}
