package dev.segue.execution.task;

import dev.segue.planner.context.StepRequest;
import dev.segue.spi.option.Node;
import dev.segue.spi.step.StepPlan;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A step's plan, which one task uses at a time. Planning a join takes longer than running a small
 * batch through it, so closing this keeps it for the next task.
 *
 * @param batchTimeMicros the clock that its expressions read
 * @param shelf where it waits between tasks
 */
public record LentPlan(
    StepPlan plan,
    StepRequest request,
    Node properties,
    AtomicLong batchTimeMicros,
    Queue<LentPlan> shelf)
    implements AutoCloseable {
  @Override
  public void close() {
    shelf.add(this);
  }
}
