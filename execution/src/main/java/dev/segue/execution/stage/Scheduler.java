package dev.segue.execution.stage;

import static java.util.Objects.requireNonNull;

import dev.segue.execution.exchange.Exchange;
import dev.segue.execution.exchange.KeyRanges;
import dev.segue.execution.pipeline.PipelineTask;
import dev.segue.execution.task.BoundStep;
import dev.segue.execution.task.BroadcastTable;
import dev.segue.planner.binding.Rewritten;
import dev.segue.planner.context.PlannerContext;
import dev.segue.planner.graph.IfProperties;
import dev.segue.planner.graph.NodeId;
import dev.segue.planner.graph.Operation;
import dev.segue.planner.graph.PlanGraph;
import dev.segue.planner.graph.PlanNode;
import dev.segue.planner.graph.RowStep;
import dev.segue.planner.graph.Step;
import dev.segue.spi.error.Failures;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Environment;
import dev.segue.spi.step.Distribution;
import dev.segue.spi.step.Variables;
import dev.segue.spi.step.Watermarks;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Runs a plan for one batch, from its outputs back to its sources. A step that takes its rows
 * anywhere is only added to their flow. Any other distribution ends a stage, and so does a node
 * that several others read. The coordinator sees reports, and no row of a stream.
 */
public final class Scheduler implements Operation.Visitor<Flow> {
  private final PlanGraph plan;
  private final Stages stages;
  private final BatchInputs inputs;
  private final StaticTables tables;
  private final PlannerContext planner;
  private final Map<NodeId, Stages.Done> shared = new HashMap<>();
  private final Map<NodeId, Flow> bodyInputs = new HashMap<>();
  private Variables variables;

  /** The variables are all that any step may see: params, the batch's id and exports. */
  public Scheduler(
      PlanGraph plan,
      Stages stages,
      BatchInputs inputs,
      StaticTables tables,
      PlannerContext planner,
      Variables variables) {
    this.plan = plan;
    this.stages = stages;
    this.inputs = inputs;
    this.tables = tables;
    this.planner = planner;
    this.variables = variables;
  }

  /** A node's rows. The stages that they depend on have run when this returns. */
  public Flow rowsOf(PlanNode node) throws IOException {
    // Do not share a static table's rows: they may be computed inside a loop, which frees its
    // blocks.
    if (!plan.isShared(node) || node.output().bounded()) {
      return node.operation().accept(this, node);
    }
    Stages.Done kept = shared.get(node.id());
    if (kept == null) {
      kept = stages.keep(node.operation().accept(this, node));
      shared.put(node.id(), kept);
    }
    return kept.rows();
  }

  /** Stages an output's rows with its sink's writers. */
  public void write(PlanNode root, PipelineTask.Write write) throws IOException {
    Deque<PlanNode> last = new ArrayDeque<>();
    PlanNode node = root;
    for (; worksInPlace(node) && !plan.isShared(node); node = node.input()) {
      last.addFirst(node);
    }
    if (!node.keepsState() || plan.isShared(node)) {
      stages.write(rowsOf(root), write);
      return;
    }
    StateStage stage = exchange(node);
    List<BoundStep> steps = new ArrayList<>();
    for (PlanNode next : last) {
      if (next.operation() instanceof RowStep step) {
        steps.add(new BoundStep(step, variables));
      } else if (next.operation() instanceof Operation.Apply apply) {
        steps.add(bind(next, apply.step(), Watermarks.NONE));
      }
    }
    stage.write(steps, write);
  }

  /** Whether a node needs only the rows of its one input, wherever they are. */
  private static boolean worksInPlace(PlanNode node) {
    Operation operation = node.operation();
    if (operation instanceof Operation.Apply apply) {
      return !node.keepsState()
          && node.inputs().size() == 1
          && !apply.step().takes(0, Distribution.Single.class);
    }
    return operation instanceof RowStep
        || operation instanceof Operation.Named
        || operation instanceof Operation.Write;
  }

  /**
   * Keeps the rejects that wait for columns which the plan did not read. It ends a batch's stages.
   */
  public void completeRejects() throws IOException {
    new RejectCompletion(plan, stages, inputs, variables).run();
  }

  @Override
  public Flow scan(Operation.Scan scan, PlanNode node) {
    return Flow.of(inputs.reads(scan));
  }

  @Override
  public Flow tableScan(Operation.TableScan scan, PlanNode node) throws IOException {
    return Flow.of(tables.reads(scan, node));
  }

  @Override
  public Flow union(PlanNode node) throws IOException {
    Flow all = Flow.of(List.of());
    for (PlanNode member : node.inputs()) {
      all.followedBy(rowsOf(member));
    }
    return all;
  }

  @Override
  public Flow sequence(Operation.Sequence sequence, PlanNode node) throws IOException {
    return rowsOf(node.inputs().get(inputs.activeChild(sequence)));
  }

  @Override
  public Flow identity(PlanNode node) throws IOException {
    return rowsOf(node.input());
  }

  @Override
  public Flow rowStep(RowStep step, PlanNode node) throws IOException {
    return rowsOf(node.input()).then(new BoundStep(step, variables));
  }

  @Override
  public Flow apply(Step step, PlanNode node) throws IOException {
    if (step.state() != null) {
      return exchange(node).rows();
    }
    Flow rows = rowsOf(node.input());
    boolean isSingle = step.takes(0, Distribution.Single.class);
    // An aggregate of an empty static table still gives its row.
    if (rows.isEmpty() && !(isSingle && node.output().bounded())) {
      return rows;
    }
    BoundStep bound = bind(node, step, Watermarks.NONE);
    if (isSingle) {
      return stages.gather(stages.keep(rows.then(bound.localTo(0))).rows(), bound).rows();
    }
    return rows.then(bound);
  }

  @Override
  public Flow bodyInput(PlanNode node) {
    return requireNonNull(bodyInputs.remove(node.id()));
  }

  @Override
  public Flow loop(Operation.Loop loop, PlanNode node) throws IOException {
    Stages.Done input = stages.keep(rowsOf(plan.node(loop.bodyInput()).input()));
    if (input.rows().isEmpty()) {
      return input.rows();
    }
    Variables outer = variables;
    LoopRunner.Body body =
        (rows, inner) -> {
          variables = inner;
          bodyInputs.put(loop.bodyInput(), rows);
          return rowsOf(node.input());
        };
    Flow output =
        new LoopRunner(loop, stages, environment(), inputs.carried()).run(input, body, outer);
    variables = outer;
    return output;
  }

  @Override
  public Flow choice(Operation.Choice choice, PlanNode node) throws IOException {
    Flow rows = rowsOf(plan.node(choice.bodyInput()).input());
    if (rows.isEmpty()) {
      return rows;
    }
    boolean holds;
    try {
      holds = Rewritten.holds(choice.condition(), variables, environment());
    } catch (SegueException e) {
      throw e.within(IfProperties.NAME).at(choice.location());
    }
    bodyInputs.put(choice.bodyInput(), rows);
    return rowsOf(node.inputs().get(holds ? 0 : 1));
  }

  /** Sends each keyed input of a stateful step to its key groups. */
  private StateStage exchange(PlanNode node) throws IOException {
    SortedMap<Integer, Flow> keyed = new TreeMap<>();
    for (int input = 0; input < node.inputs().size(); input++) {
      if (!node.step().takes(input, Distribution.Broadcast.class)) {
        keyed.put(input, rowsOf(node.inputs().get(input)));
      }
    }
    BatchInputs.StepState state = inputs.stateOf(node, stages.report());
    Step step = state.step();
    BoundStep bound = bind(node, step, state.watermarks());
    long work =
        Math.max(keyed.values().stream().mapToLong(Flow::rows).sum(), state.entriesAtStake());
    KeyRanges ranges =
        new KeyRanges(
            stages.batch().keyGroups(),
            Math.min(stages.batch().keyGroups(), stages.threadsFor(work)));
    SortedMap<Integer, Stages.Done> sent = new TreeMap<>();
    for (Map.Entry<Integer, Flow> input : keyed.entrySet()) {
      BoundStep local = bound.localTo(input.getKey());
      Flow rows =
          step.takes(input.getKey(), Distribution.ByKey.class)
              ? input.getValue().then(local)
              : input.getValue();
      sent.put(input.getKey(), stages.spread(rows, new Exchange(local, ranges)));
    }
    return new StateStage(stages, state, bound, ranges, sent);
  }

  private BoundStep bind(PlanNode node, Step step, Watermarks watermarks) throws IOException {
    Variables visible =
        variables.only(node.operation(Operation.Apply.class).scope().types().keySet());
    Map<Integer, BroadcastTable> broadcast = new HashMap<>();
    for (int input = 1; input < node.inputs().size(); input++) {
      if (step.takes(input, Distribution.Broadcast.class)) {
        try {
          broadcast.put(input, tables.get(node, input, visible, stages, this));
        } catch (IOException | SegueException e) {
          throw step.blame(Failures.explain(e));
        }
      }
    }
    return new BoundStep(step, BoundStep.WHOLE, visible, broadcast, watermarks);
  }

  private Environment environment() {
    return planner.environment(stages.batch()::timeMicros);
  }
}
