package dev.segue.execution.task;

import dev.segue.job.run.RunOptions;
import dev.segue.planner.context.PlannerContext;
import dev.segue.spi.bytes.KeyHash;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.sink.SinkTasks;
import dev.segue.spi.vector.Batch;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Runs stages of tasks for one coordinator, and holds the blocks that they write. */
public interface TaskRunner extends Closeable {
  /** How many tasks can run at once. */
  int parallelism();

  /**
   * How many key groups suit a query that starts here. There are several for each task, so that it
   * can grow.
   */
  default int keyGroups() {
    return Math.max(KeyHash.DEFAULT_GROUPS, Integer.highestOneBit(4 * parallelism() - 1));
  }

  /** Whether its tasks may run on other machines. */
  default boolean isCluster() {
    return false;
  }

  /** About how many rows a batch should hold. It is the same for any number of threads. */
  long targetRows();

  /** About how many decoded bytes a batch may hold. */
  long targetBytes();

  /**
   * Runs a stage to its end. If a task fails, none is running when this throws.
   *
   * @param stage a number that no unreleased stage has
   * @return each task's report, in order
   */
  List<TaskReport> run(int stage, List<Task> tasks) throws IOException;

  /** The files that tasks have closed since the last call, of which some may not be durable yet. */
  default Unsynced takeUnsynced() {
    return () -> {};
  }

  /** What runs the tasks of sinks' commits. Without it they run on the thread that commits. */
  default Optional<SinkTasks> sinkTasks() {
    return Optional.empty();
  }

  /** Reads a block on the coordinator, any number of times. */
  Iterable<Batch> read(BlockId block);

  /** Makes a static table readable for the tasks of later stages. */
  BroadcastTable broadcast(List<Batch> rows);

  /** Frees a stage's blocks. */
  void release(int stage);

  /** The pool of a source, as the coordinator's process has it. */
  Resources resourcesOf(String source);

  /** Closes what tasks keep for a source that has drained. */
  void retire(String source);

  /** Files on their way to a store. No batch may count before its files have arrived. */
  @FunctionalInterface
  interface Unsynced {
    /** Returns once all are durable. Any thread may call it. */
    void await() throws IOException;
  }

  /** Makes runners for a cluster. It is found through {@link java.util.ServiceLoader}. */
  interface ClusterProvider {
    /** Whether it is the one for a {@code --master}. */
    default boolean serves(String master) {
      return true;
    }

    /**
     * Connects to {@code options.master()}, or refuses.
     *
     * @param coordinator this process's planner, which takes the tasks' warnings
     * @param sharedPaths the folders that every process must see; the first is the checkpoint,
     *     which exists
     */
    TaskRunner connect(
        WorkerSetup setup, PlannerContext coordinator, RunOptions options, List<String> sharedPaths)
        throws IOException;
  }
}
