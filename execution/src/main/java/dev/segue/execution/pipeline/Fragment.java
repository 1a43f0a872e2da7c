package dev.segue.execution.pipeline;

import dev.segue.execution.task.BoundStep;
import java.io.Serializable;
import java.util.List;

/** A source of rows, in read order, and the steps that they have yet to go through. */
public record Fragment(List<TaskInput> inputs, List<BoundStep> steps) implements Serializable {
  /** About how many rows its inputs hold. Each counts for at least one. */
  public long rows() {
    return inputs.stream().mapToLong(input -> Math.max(1, input.rows())).sum();
  }
}
