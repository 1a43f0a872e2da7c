package dev.segue.execution.task;

import dev.segue.spi.sink.SinkTasks;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.NoSuchFileException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Some of the work of a sink's commit. */
record SinkTask(SinkTasks.Task<?> work) implements Task {
  /** It is a result and no failure, since a sink may know that another writer deleted the file. */
  record MissingFile(@Nullable String path) implements Serializable {}

  static Task of(SinkTasks.Task<?> work) {
    return new SinkTask(work);
  }

  @Override
  public List<BlockId> inputs() {
    return List.of();
  }

  @Override
  public TaskReport run(WorkerProcess worker, Blocks blocks) throws IOException {
    TaskReport report = new TaskReport();
    try {
      report.results().add(work.run(worker.workerFor("commits")));
    } catch (NoSuchFileException e) {
      report.results().add(new MissingFile(e.getFile()));
    }
    return report;
  }
}
