package dev.segue.execution.task;

import dev.segue.execution.exchange.Exchange;
import dev.segue.execution.exchange.StateTask;
import dev.segue.execution.pipeline.PipelineTask;
import dev.segue.planner.graph.Step;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Says what a task was doing when the heap ran out. It is made beforehand, while there is room. */
public final class TaskOutOfMemoryError extends OutOfMemoryError {
  private transient @Nullable Task task;

  /** Takes note of the task and its failure, and allocates nothing. */
  public TaskOutOfMemoryError of(Task failed, OutOfMemoryError cause) {
    if (task == null) {
      task = failed;
      initCause(cause);
    }
    return this;
  }

  /** The stateful step that the task was gathering rows for, or whose state it was updating. */
  public Optional<Step> statefulStep() {
    if (task instanceof StateTask state) {
      return Optional.of(state.bound().defined());
    }
    return task instanceof PipelineTask pipeline
            && pipeline.destination() instanceof Exchange exchange
        ? Optional.of(exchange.bound().defined())
        : Optional.empty();
  }
}
