package dev.segue.execution.start;

import static java.util.Objects.requireNonNull;

import dev.segue.checkpoint.record.SourceRecord;
import dev.segue.execution.cut.Matching;
import dev.segue.execution.cut.Subplan;
import dev.segue.planner.context.ConfiguredSource;
import dev.segue.planner.graph.Operation;
import dev.segue.planner.graph.PlanGraph;
import dev.segue.planner.graph.PlanNode;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.source.Follower;
import java.util.Map;
import java.util.Set;

/**
 * Refuses, before anything is read, a source that asks to start at its history's end when that end
 * cannot be searched for.
 */
final class FollowerCheck {
  private FollowerCheck() {}

  static void check(PlanGraph plan, Map<String, SourceRecord> sources, Set<String> params) {
    for (PlanNode sequence : plan.sequences()) {
      for (int child = 0; child < sequence.inputs().size(); child++) {
        for (Subplan part : Subplan.of(sequence.inputs().get(child))) {
          Operation.Scan scan = part.scan();
          SourceRecord record = requireNonNull(sources.get(scan.name()));
          try {
            if (scan.definition().canFollow() && !record.started()) {
              check(part, child > 0, record, params);
            }
          } catch (SegueException e) {
            throw e.within(scan.label()).at(scan.options().properties().location());
          }
        }
      }
    }
  }

  private static void check(
      Subplan part, boolean hasHistory, SourceRecord record, Set<String> params) {
    Operation.Scan scan = part.scan();
    Follower follower =
        ConfiguredSource.of(scan.definition(), scan.options().properties())
            .follower(scan.options().unboundKeys(params))
            .orElse(null);
    if (follower == null) {
      return;
    }
    if (hasHistory) {
      Matching.named(follower.matchBy(), part.output().schema());
    } else if (follower.start() == Follower.Start.AFTER_HISTORY && record.historyEnd() == null) {
      throw new SegueException("`startingOffsets: afterHistory` needs a history before it.")
          .withNote("Make this stream a later child of `followedBy`, or start at `earliest`.");
    }
  }
}
