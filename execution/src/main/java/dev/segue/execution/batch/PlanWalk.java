package dev.segue.execution.batch;

import dev.segue.checkpoint.state.StateUpdate;
import dev.segue.execution.task.Lane;
import dev.segue.execution.task.PipelineTask;
import dev.segue.execution.task.StateTask;
import dev.segue.execution.task.Task;
import dev.segue.expressions.Environment;
import dev.segue.model.bytes.KeyHash;
import dev.segue.model.error.SegueException;
import dev.segue.model.expression.Expression;
import dev.segue.planner.analysis.PlanNode;
import dev.segue.planner.analysis.Step;
import dev.segue.planner.binding.Rewritten;
import dev.segue.planner.step.IfProperties;
import dev.segue.planner.step.StepPlan;
import dev.segue.planner.step.Variables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Walks a plan for one batch. Steps that work row by row are only added to the lanes; a step that
 * needs more ends a stage. The coordinator sees reports, and never a row.
 */
public final class PlanWalk {
  private final Stages stages;
  private final Inputs inputs;
  private final LoopWalk loops;
  private final Environment environment;

  /** What a batch starts from. */
  public interface Inputs {
    /** A sequence's active child. */
    PlanNode.Child activeChild(PlanNode.Sequence sequence);

    /** The exports that a sequence's active child sees. */
    Map<String, Expression.Literal> exports(PlanNode.Sequence sequence);

    /** What a source gives in this batch. */
    List<Lane.Read> reads(PlanNode.Scan scan);

    /** What a stateful step's task is to do with a range of key groups. */
    StateUpdate.Request stateRequest(int rank, int firstGroup, int endGroup);

    /** About how many stored entries a stateful step may have to go through in this batch. */
    long entriesAtStake(int rank);

    /** The carried variables, which loops update. */
    Map<String, Expression.Literal> carried();
  }

  public PlanWalk(Stages stages, Inputs inputs, Environment environment) {
    this.stages = stages;
    this.inputs = inputs;
    this.environment = environment;
    this.loops = new LoopWalk(this, stages, environment, inputs.carried());
  }

  /** The lanes that give a stream's rows, in read order. */
  public List<Lane> walk(PlanNode plan, Variables variables) throws IOException {
    List<Lane> lanes = new ArrayList<>();
    if (plan.input() instanceof PlanNode.Scan scan) {
      inputs.reads(scan).forEach(read -> lanes.add(new Lane(read, List.of())));
    } else if (plan.input() instanceof PlanNode.Sequence sequence) {
      lanes.addAll(
          walk(inputs.activeChild(sequence).plan(), variables.with(inputs.exports(sequence))));
    } else {
      for (PlanNode member : plan.parts()) {
        lanes.addAll(walk(member, variables));
      }
    }
    return apply(plan.steps(), lanes, variables);
  }

  List<Lane> apply(List<Step> steps, List<Lane> input, Variables variables) throws IOException {
    List<Lane> lanes = input;
    for (Step step : steps) {
      lanes = apply(step, lanes, variables);
    }
    return lanes;
  }

  /** Whether a condition on variables is true. */
  boolean holds(Expression condition, Variables variables) {
    return Rewritten.holds(condition, variables, environment);
  }

  private List<Lane> apply(Step step, List<Lane> lanes, Variables variables) throws IOException {
    if (step instanceof Step.Loop loop) {
      return loops.run(loop, lanes, variables);
    }
    if (step instanceof Step.Branch branch) {
      return lanes.isEmpty() ? lanes : apply(chosen(branch, variables), lanes, variables);
    }
    if (step instanceof Step.Defined defined && defined.role() instanceof Step.Stateful stateful) {
      return exchange(defined, stateful, lanes, variables);
    }
    Lane.BoundStep bound = new Lane.BoundStep(step, variables);
    if (step instanceof Step.Defined defined
        && defined.role() instanceof Step.Stateless stateless
        && stateless.reach() == StepPlan.Reach.BATCH) {
      return stages.gather(then(stages.keep(then(lanes, bound)).lanes(), bound)).lanes();
    }
    return then(lanes, bound);
  }

  private List<Step> chosen(Step.Branch branch, Variables variables) {
    try {
      return holds(branch.condition(), variables) ? branch.then() : branch.otherwise();
    } catch (SegueException e) {
      throw e.within(IfProperties.NAME).at(branch.location());
    }
  }

  private List<Lane> exchange(
      Step.Defined step, Step.Stateful role, List<Lane> lanes, Variables variables)
      throws IOException {
    int receivers =
        Math.min(
            KeyHash.GROUPS,
            Math.max(
                stages.threadsFor(lanes), stages.threadsFor(inputs.entriesAtStake(role.rank()))));
    Stages.Done sent = stages.spread(lanes, new PipelineTask.Send(step, variables, receivers));
    List<Task> tasks = new ArrayList<>();
    for (int receiver = 0; receiver < receivers; receiver++) {
      StateUpdate.Request request =
          inputs.stateRequest(
              role.rank(),
              StateTask.firstGroup(receiver, receivers),
              StateTask.firstGroup(receiver + 1, receivers));
      tasks.add(new StateTask(stages.batch(), step, variables, request, sent.blocks(receiver + 1)));
    }
    Stages.Done received = stages.run(tasks);
    if (!role.selectsRows()) {
      return received.lanes();
    }
    List<Lane> kept = sent.lanes(sender -> received.blocks(sender + 1));
    return step.input().hidden().size() == 0
        ? kept
        : then(
            kept,
            new Lane.BoundStep(
                new Step.Reshape(
                    step.input(),
                    step.output(),
                    IntStream.range(0, step.output().schema().size()).boxed().toList(),
                    Map.of()),
                variables));
  }

  private static List<Lane> then(List<Lane> lanes, Lane.BoundStep step) {
    return lanes.stream().map(lane -> lane.then(step)).toList();
  }
}
