package dev.segue.execution.task;

import dev.segue.planner.graph.RowStep;
import dev.segue.planner.graph.Step;
import dev.segue.spi.step.Variables;
import dev.segue.spi.step.Watermarks;
import java.io.Serializable;
import java.util.Map;

/**
 * A step with what it needs in one batch, or in one iteration of a loop.
 *
 * @param input the input whose distribution's local operator is to run, or {@link #WHOLE}
 * @param tables its static tables, by input
 */
public record BoundStep(
    RowStep step,
    int input,
    Variables variables,
    Map<Integer, BroadcastTable> tables,
    Watermarks watermarks)
    implements Serializable {
  /** Stands for the step's own operator. */
  public static final int WHOLE = -1;

  public BoundStep(RowStep step, Variables variables) {
    this(step, WHOLE, variables, Map.of(), Watermarks.NONE);
  }

  /** The part of this step that runs over an input before the exchange. */
  public BoundStep localTo(int index) {
    return new BoundStep(step, index, variables, tables, watermarks);
  }

  /** The step, which a definition must give. */
  public Step defined() {
    return (Step) step;
  }
}
