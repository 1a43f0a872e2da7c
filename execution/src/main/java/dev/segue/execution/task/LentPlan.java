package dev.segue.execution.task;

import dev.segue.planner.context.StepRequest;
import dev.segue.planner.graph.NodeId;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.option.Node;
import dev.segue.spi.step.StepPlan;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A step's plan, which one task uses at a time. Planning a join takes longer than running a small
 * batch through it, so closing this keeps it for the next task.
 *
 * @param shelf where it waits between tasks, under its step's id
 */
public record LentPlan(NodeId step, Kept kept, Resources shelf) implements AutoCloseable {
  /**
   * A plan, with what it was made from.
   *
   * @param batchTimeMicros the clock that its expressions read
   */
  record Kept(StepPlan plan, StepRequest request, Node properties, AtomicLong batchTimeMicros)
      implements AutoCloseable {
    @Override
    public void close() {
      // A plan holds nothing open.
    }
  }

  public StepPlan plan() {
    return kept.plan();
  }

  @Override
  public void close() {
    shelf.keep(step, kept);
  }
}
