package dev.segue.planner.analysis;

import static java.util.Objects.requireNonNull;

import dev.segue.planner.graph.NodeId;
import dev.segue.planner.graph.Operation;
import dev.segue.planner.graph.PlanNode;
import dev.segue.planner.graph.Reshape;
import dev.segue.spi.step.Changes;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.step.StreamType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Plans a change stream again, from the step that gives its changes on, for a step that needs every
 * version. Its other readers keep the first plan, whose compact changes cost less.
 */
final class VersionedStreams {
  private final StepPlanner planner;
  private final Map<NodeId, PlanNode> planned = new HashMap<>();

  VersionedStreams(StepPlanner planner) {
    this.planner = planner;
  }

  /** A node's changes with every version, or the node itself if it has them or cannot. */
  PlanNode of(PlanNode rows) {
    PlanNode versioned = planned.get(rows.id());
    if (versioned == null) {
      versioned = isCompact(rows) ? plan(rows) : rows;
      planned.put(rows.id(), versioned);
    }
    return versioned;
  }

  private PlanNode plan(PlanNode rows) {
    if (rows.operation() instanceof Operation.Apply apply) {
      List<PlanNode> inputs = new ArrayList<>(rows.inputs());
      if (apply.step().keepsChanges()) {
        inputs.set(0, of(rows.input()));
      }
      PlanNode versioned = planner.planForEveryVersion(apply, inputs);
      return isCompact(versioned) ? rows : versioned;
    } else if (rows.operation() instanceof Reshape || rows.operation() instanceof Operation.Named) {
      PlanNode input = of(rows.input());
      return isCompact(input)
          ? rows
          : planner.node(rows.operation(), List.of(input), typeOver(rows, input.output()));
    }
    return rows;
  }

  /** The type that a node which only passes rows on has over an input with every version. */
  private static StreamType typeOver(PlanNode node, StreamType input) {
    StreamType output = node.output();
    Set<Integer> eventTimes = new HashSet<>(output.eventTimes());
    for (int column = 0; column < output.schema().size(); column++) {
      if (node.derivation(0, column) instanceof Lineage.Copy copy
          && input.eventTimes().contains(copy.column())) {
        eventTimes.add(column);
      }
    }
    Changes changes = requireNonNull(output.changes());
    return new StreamType(
        output.schema(),
        output.hidden(),
        eventTimes,
        input.delay(),
        input.aggregated(),
        output.bounded(),
        new Changes(changes.key(), changes.omissible(), changes.implied(), Changes.Producer.KEYS),
        output.windowLength(),
        output.aliases());
  }

  private static boolean isCompact(PlanNode rows) {
    Changes changes = rows.output().changes();
    return changes != null && changes.isCompact();
  }
}
