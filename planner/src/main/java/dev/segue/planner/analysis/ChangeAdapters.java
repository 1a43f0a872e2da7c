package dev.segue.planner.analysis;

import dev.segue.planner.binding.Scope;
import dev.segue.planner.graph.NodeId;
import dev.segue.planner.graph.Operation;
import dev.segue.planner.graph.PlanGraph;
import dev.segue.planner.graph.PlanNode;
import dev.segue.planner.graph.Step;
import dev.segue.spi.error.Location;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Node;
import dev.segue.spi.sink.ChangeSupport;
import dev.segue.spi.sink.OutputMode;
import dev.segue.spi.step.ChangePlan;
import dev.segue.spi.step.Changes;
import dev.segue.spi.step.Component;
import dev.segue.spi.step.RowEffect;
import dev.segue.spi.step.StreamType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Adds the steps that bring a change stream into the form that a step or a sink takes. */
record ChangeAdapters(StepPlanner planner) {
  /** A step's inputs as it takes them, given its node over the inputs as they are. */
  List<PlanNode> inputsOf(PlanNode node, Placement placement) {
    Step step = node.step();
    String name = step.state() == null ? null : step.state().name();
    List<PlanNode> inputs = new ArrayList<>();
    for (PlanNode given : node.inputs()) {
      int input = inputs.size();
      String owner = name == null ? null : name + ", input " + (input + 1);
      PlanNode rows = given;
      if (omitsValues(rows) && !ChangeTypes.passesUnchanged(node, input)) {
        rows = whole(rows, owner, step.location(), placement);
      }
      if (rows.output().changes() != null
          && step.changes().takes().get(input) == ChangePlan.Form.RETRACTIONS) {
        Node.Entries properties = named(owner, step.location());
        rows =
            add(
                "retractions",
                step.effect() instanceof RowEffect.Aggregates
                    ? properties.with("mayGain", Node.scalar(true))
                    : properties,
                rows,
                placement);
      }
      inputs.add(rows);
    }
    return inputs;
  }

  /** A stream whose puts have all their values. */
  PlanNode whole(PlanNode rows, @Nullable String name, Location location, Placement placement) {
    if (!omitsValues(rows)) {
      return rows;
    } else if (placement.refusal() != null) {
      throw new SegueException(
          "the changes may leave out values that have not changed, and this step needs state that fills them in. So it cannot stand inside "
              + placement.refusal());
    }
    return add("fillUnchanged", name == null ? null : name + ", values", rows, location, placement);
  }

  /** The node that writes an output. */
  PlanNode write(Operation.Write write, PlanNode given, Placement placement) {
    Changes changes = given.output().changes();
    if (changes == null) {
      return planner.after(given, write);
    }
    Component to = write.output().to();
    try {
      ChangeSupport support = planner.context().catalog().sink(to.name()).changeSupport();
      if (support == ChangeSupport.FINAL_ROWS) {
        throw ChangeTypes.refusal();
      } else if (support == ChangeSupport.NONE
          || (support == ChangeSupport.EVENTS && changes.producer() == Changes.Producer.VERSIONS)) {
        return planner.node(write, List.of(given), ChangeTypes.requirePlain(given.output()));
      }
      PlanNode rows =
          support == ChangeSupport.PATCHES && changes.producer() == Changes.Producer.LOG
              ? given
              : whole(given, null, to.location(), placement);
      return planner.after(add("lastChanges", null, rows, to.location(), placement), write);
    } catch (SegueException e) {
      throw e.within("to " + to.name()).at(to.location());
    }
  }

  /**
   * A plan in which an aggregate's versions are changes only on their way to something that takes
   * them as such. Elsewhere they are plain rows, and cost no more than those.
   */
  PlanGraph settleVersions(PlanGraph plan) {
    Set<NodeId> changing = new HashSet<>();
    for (PlanNode node : plan.nodesFromRoots()) {
      Changes changes = node.output().changes();
      if (changes != null
          && (changes.producer() != Changes.Producer.VERSIONS
              || node.operation() instanceof Operation.Write)) {
        changing.add(node.id());
      }
      for (int input = 0; input < node.inputs().size(); input++) {
        if (node.inputs().get(input).output().changes() != null
            && takesChanges(node, input, changing)) {
          changing.add(node.inputs().get(input).id());
        }
      }
    }
    return plan.transform(
        node -> {
          List<PlanNode> inputs = new ArrayList<>();
          for (PlanNode input : node.inputs()) {
            boolean fits =
                input.output().changes() == null || takesChanges(node, inputs.size(), changing);
            inputs.add(
                fits
                    ? input
                    : add(
                        "puts",
                        null,
                        input,
                        Location.NOWHERE,
                        new Placement("", OutputMode.UPDATE, null)));
          }
          return changing.contains(node.id())
              ? node.withInputs(inputs)
              : asPlain(node.withInputs(inputs));
        });
  }

  /**
   * A plan in which the projections on the way to a join with changes compute a delete's columns
   * too, since the join needs its time.
   */
  static PlanGraph timeDeletes(PlanGraph plan) {
    Set<NodeId> timed = new HashSet<>();
    for (PlanNode node : plan.nodesFromRoots()) {
      Step step = node.operation() instanceof Operation.Apply apply ? apply.step() : null;
      if (step != null && step.changes().takes().get(1) == ChangePlan.Form.UPSERTS) {
        timed.add(node.inputs().get(1).id());
      } else if (timed.contains(node.id())
          && (step == null
              || step.keepsChanges()
              || step.changes().takes().get(0) == ChangePlan.Form.PATCHES)) {
        node.inputs().forEach(input -> timed.add(input.id()));
      }
    }
    return plan.transform(
        node ->
            timed.contains(node.id())
                    && node.operation() instanceof Operation.Apply apply
                    && apply.step().keepsChanges()
                    && apply.step().effect() instanceof RowEffect.Projects
                ? new PlanNode(
                    node.id(),
                    apply.withStep(apply.step().computingDeletes()),
                    node.inputs(),
                    node.output())
                : node);
  }

  private static boolean takesChanges(PlanNode node, int input, Set<NodeId> changing) {
    return node.operation() instanceof Operation.Apply apply && !apply.step().keepsChanges()
        ? apply.step().changes().takes().containsKey(input)
        : changing.contains(node.id());
  }

  private static PlanNode asPlain(PlanNode node) {
    if (node.output().changes() == null) {
      return node;
    }
    StreamType plain = node.output().withChanges(null);
    Operation operation =
        node.operation() instanceof Operation.Apply apply
            ? apply.withStep(apply.step().giving(plain))
            : node.operation();
    return new PlanNode(node.id(), operation, node.inputs(), plain);
  }

  private static boolean omitsValues(PlanNode rows) {
    Changes changes = rows.output().changes();
    return changes != null && !changes.omissible().isEmpty();
  }

  private PlanNode add(
      String step, @Nullable String name, PlanNode rows, Location location, Placement placement) {
    return add(step, named(name, location), rows, placement);
  }

  private static Node.Entries named(@Nullable String name, Location location) {
    return new Node.Entries(name == null ? Map.of() : Map.of("name", Node.scalar(name)), location);
  }

  private PlanNode add(String step, Node properties, PlanNode rows, Placement placement) {
    return planner.plan(
        new Component(step, properties),
        List.of(rows),
        Scope.of(Map.of()),
        placement.owner(),
        placement.mode());
  }
}
