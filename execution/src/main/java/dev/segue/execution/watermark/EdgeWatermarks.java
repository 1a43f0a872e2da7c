package dev.segue.execution.watermark;

import static java.util.Objects.requireNonNull;

import dev.segue.execution.state.StateVersions;
import dev.segue.planner.graph.NodeId;
import dev.segue.planner.graph.PlanNode;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.step.Watermarks;
import dev.segue.spi.vector.Values;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Computes each stateful step's watermark for one batch: the least of its inputs' watermarks, after
 * subtracting what earlier steps hold back. It never moves backwards.
 */
public final class EdgeWatermarks {
  private final WatermarkTracker tracker;
  private final StateVersions state;
  private final boolean finishes;
  private final Map<NodeId, Watermarks> known = new HashMap<>();

  /** The batch that finishes a query closes everything. */
  public EdgeWatermarks(WatermarkTracker tracker, StateVersions state, boolean finishes) {
    this.tracker = tracker;
    this.state = state;
    this.finishes = finishes;
  }

  public boolean finishes() {
    return finishes;
  }

  /** Whether a batch would let a step close more than its last one did. */
  public boolean haveMoved() {
    for (PlanNode node : state.nodes()) {
      Watermarks next = fix(node, before -> state.recordOf(before).hold());
      if (requireNonNull(node.step().state()).evicts() && next.closing() > next.late()) {
        return true;
      }
    }
    return false;
  }

  /**
   * Works out a step's watermarks, after those of the steps before it.
   *
   * @param holds gives the time that such a step keeps the watermark below
   */
  public Watermarks fix(PlanNode node, Function<PlanNode, @Nullable Long> holds) {
    long late = state.recordOf(node).closedThrough();
    long closing =
        finishes
            ? KeyValueStore.FINISH
            : tracker.originsOf(node).stream()
                .mapToLong(origin -> after(origin, holds))
                .min()
                .orElse(Watermarks.NO_TIME);
    Watermarks watermarks = new Watermarks(late, Math.max(late, closing));
    known.put(node.id(), watermarks);
    return watermarks;
  }

  /** A step's watermarks, once they are fixed. */
  public Watermarks of(PlanNode node) {
    return requireNonNull(known.get(node.id()));
  }

  private long after(PlanNode origin, Function<PlanNode, @Nullable Long> holds) {
    if (!origin.keepsState()) {
      return tracker.reachedBy(origin);
    }
    long closing = of(origin).closing();
    long holdBack = Values.micros(requireNonNull(origin.step().state()).holdBack());
    Long hold = holds.apply(origin);
    return Math.min(
        closing < Watermarks.NO_TIME + holdBack ? Watermarks.NO_TIME : closing - holdBack,
        hold == null ? Long.MAX_VALUE : Math.max(hold, Watermarks.NO_TIME + 1) - 1);
  }
}
