package dev.segue.execution.stage;

import dev.segue.checkpoint.state.StateUpdate;
import dev.segue.execution.pipeline.TaskInput;
import dev.segue.execution.task.TaskReport;
import dev.segue.planner.graph.Operation;
import dev.segue.planner.graph.PlanNode;
import dev.segue.planner.graph.Step;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.step.Watermarks;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a batch starts from. The defaults suit a plan with no sequence, state or loop. */
public interface BatchInputs {
  /** What a source gives in this batch. */
  List<TaskInput.Read> reads(Operation.Scan scan);

  /** The index of a sequence's active child. */
  default int activeChild(Operation.Sequence sequence) {
    return 0;
  }

  /** The carried variables, which loops update. */
  default Map<String, Expression.Literal> carried() {
    return new HashMap<>();
  }

  /** A stateful step's part in the batch, given what the steps before it have reported. */
  default StepState stateOf(PlanNode node, TaskReport sofar) {
    throw new IllegalStateException("there is no state outside a query's batches");
  }

  /** What a stateful step's tasks are told. */
  interface StepState {
    /** The step, with the layout that its state has now. */
    Step step();

    Watermarks watermarks();

    /** About how many stored entries it may have to go through. */
    long entriesAtStake();

    /** What a task is to do with a range of key groups, for each table. */
    List<StateUpdate.Request> requests(int firstGroup, int endGroup);
  }
}
