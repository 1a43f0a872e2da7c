package dev.segue.execution.task;

import dev.segue.spi.sink.SinkTasks;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;

/** Runs a sink's tasks on a cluster. */
public record ClusterSinkTasks(IntSupplier cores, Launcher launcher) implements SinkTasks {
  /**
   * Runs tasks that use no blocks. A commit's thread may call it while a stage of the next batch
   * runs.
   */
  public interface Launcher {
    List<TaskReport> run(List<dev.segue.execution.task.Task> tasks) throws IOException;
  }

  @Override
  public int parallelism() {
    return cores.getAsInt();
  }

  @Override
  @SuppressWarnings("unchecked") // Each result is what its task returned.
  public <R extends Serializable> List<R> run(List<? extends SinkTasks.Task<R>> tasks)
      throws IOException {
    List<R> results = new ArrayList<>();
    if (tasks.isEmpty()) {
      return results;
    }
    for (TaskReport report : launcher.run(tasks.stream().map(SinkTask::of).toList())) {
      Serializable result = report.results().get(0);
      if (result instanceof SinkTask.MissingFile missing) {
        throw new NoSuchFileException(missing.path());
      }
      results.add((R) result);
    }
    return results;
  }
}
