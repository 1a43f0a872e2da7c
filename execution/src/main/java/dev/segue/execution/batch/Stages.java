package dev.segue.execution.batch;

import dev.segue.execution.task.BatchInfo;
import dev.segue.execution.task.BlockId;
import dev.segue.execution.task.Lane;
import dev.segue.execution.task.PipelineTask;
import dev.segue.execution.task.Task;
import dev.segue.execution.task.TaskReport;
import dev.segue.execution.task.TaskRunner;
import dev.segue.model.connector.StagingSink;
import dev.segue.model.vector.Batch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;

/** Shares lanes out among tasks, runs them as stages, and gathers their reports. */
public final class Stages implements AutoCloseable {
  /** Fewer rows than this are not worth a thread, or a file, of their own. */
  private static final long LEAST_ROWS_PER_TASK = 16_384;

  private static final int TASKS_PER_THREAD = 4;

  private final TaskRunner runner;
  private final BatchInfo batch;
  private final TaskReport report = new TaskReport();
  private int nextStage;
  private int nextTask;
  private volatile boolean isClosed;

  /** A stage that has run. */
  record Done(int stage, List<TaskReport> reports) {
    /** The blocks of a bucket that hold anything, in the order of their tasks. */
    List<BlockId> blocks(int bucket) {
      List<BlockId> blocks = new ArrayList<>();
      for (int task = 0; task < reports.size(); task++) {
        if (reports.get(task).rowsIn(bucket) > 0) {
          blocks.add(new BlockId(stage, task, bucket));
        }
      }
      return blocks;
    }

    /** The rows that it kept, less those that some blocks list for each task. */
    List<Lane> lanes(IntFunction<List<BlockId>> drops) {
      return blocks(BlockId.ROWS).stream()
          .map(
              block ->
                  new Lane(
                      new Lane.Stored(
                          block,
                          drops.apply(block.task()),
                          0,
                          reports.get(block.task()).rowsIn(BlockId.ROWS)),
                      List.of()))
          .toList();
    }

    List<Lane> lanes() {
      return lanes(task -> List.of());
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
   * Runs lanes into a staging sink, with one task, and so one file, for each thread that they are
   * worth.
   */
  public void write(List<Lane> lanes, StagingSink.Writers writers) throws IOException {
    run(share(lanes, threadsFor(lanes)), new PipelineTask.Write(writers));
  }

  /** Runs lanes, and gives their rows to the coordinator until this is closed. */
  public Collected collect(List<Lane> lanes) throws IOException {
    Done done = keep(lanes);
    List<BlockId> blocks = done.blocks(BlockId.ROWS);
    return new Collected(
        rowsIn(done.lanes()),
        () ->
            blocks.stream()
                .flatMap(block -> StreamSupport.stream(read(block).spliterator(), false))
                .iterator());
  }

  /** A batch's output, for a sink on the coordinator. */
  public record Collected(long count, Iterable<Batch> rows) {}

  /** Frees every block. */
  @Override
  public void close() {
    isClosed = true;
    for (int stage = 0; stage < nextStage; stage++) {
      runner.release(stage);
    }
  }

  BatchInfo batch() {
    return batch;
  }

  int threadsFor(List<Lane> lanes) {
    return threadsFor(rowsIn(lanes));
  }

  int threadsFor(long rows) {
    return (int) Math.max(1, Math.min(runner.parallelism(), rows / LEAST_ROWS_PER_TASK));
  }

  Done keep(List<Lane> lanes) throws IOException {
    return spread(lanes, new PipelineTask.Keep());
  }

  /**
   * Runs lanes in several tasks a thread, which evens out wrong estimates. Splits may wait for a
   * network, so even small ones run side by side.
   */
  Done spread(List<Lane> lanes, PipelineTask.Destination destination) throws IOException {
    int threads = threadsFor(lanes);
    boolean reads = lanes.stream().anyMatch(lane -> lane.input() instanceof Lane.Read);
    return run(
        share(lanes, threads > 1 ? threads * TASKS_PER_THREAD : reads ? runner.parallelism() : 1),
        destination);
  }

  /** Runs lanes in one task. */
  Done gather(List<Lane> lanes) throws IOException {
    return run(share(lanes, 1), new PipelineTask.Keep());
  }

  Done run(List<Task> tasks) throws IOException {
    int stage = nextStage++;
    List<TaskReport> reports = tasks.isEmpty() ? List.of() : runner.run(stage, tasks);
    reports.forEach(report::addAll);
    return new Done(stage, reports);
  }

  /** The number that the next stage gets. */
  int mark() {
    return nextStage;
  }

  /** Frees the stages from one mark up to another. */
  void release(int from, int to) {
    IntStream.range(from, to).forEach(runner::release);
  }

  private Done run(List<List<Lane>> shares, PipelineTask.Destination destination)
      throws IOException {
    List<Task> tasks = new ArrayList<>();
    for (List<Lane> share : shares) {
      tasks.add(new PipelineTask(batch, nextTask++, share, destination));
    }
    return run(tasks);
  }

  /** A freed block would read as empty. */
  private Iterable<Batch> read(BlockId block) {
    if (isClosed) {
      throw new IllegalStateException(
          "a sink can read a batch's rows only until `deliver` returns");
    }
    return runner.read(block);
  }

  private static long rowsIn(List<Lane> lanes) {
    long rows = 0;
    for (Lane lane : lanes) {
      rows += Math.max(1, lane.input().rows());
    }
    return rows;
  }

  /**
   * Cuts lanes into runs of about equal size, in order. Stored rows can be cut anywhere, splits
   * only between them.
   */
  private static List<List<Lane>> share(List<Lane> lanes, int tasks) {
    long each = rowsIn(lanes) / tasks + 1;
    SortedMap<Long, List<Lane>> shares = new TreeMap<>();
    long before = 0;
    for (Lane lane : lanes) {
      long rows = Math.max(1, lane.input().rows());
      if (lane.input() instanceof Lane.Stored stored) {
        for (long done = 0; done < rows; ) {
          long task = (before + done) / each;
          long end = Math.min(rows, (task + 1) * each - before);
          shares
              .computeIfAbsent(task, unused -> new ArrayList<>())
              .add(
                  new Lane(
                      new Lane.Stored(
                          stored.block(),
                          stored.drops(),
                          stored.from() + done,
                          stored.from() + end),
                      lane.steps()));
          done = end;
        }
      } else {
        shares.computeIfAbsent((before + rows / 2) / each, unused -> new ArrayList<>()).add(lane);
      }
      before += rows;
    }
    return List.copyOf(shares.values());
  }
}
