package dev.segue.execution.query;

import static java.util.Objects.requireNonNull;

import dev.segue.execution.record.SourceRecord;
import dev.segue.model.connector.Follower;
import dev.segue.model.error.SegueException;
import dev.segue.planner.analysis.ConfiguredSource;
import dev.segue.planner.analysis.Matching;
import dev.segue.planner.analysis.PlanNode;
import dev.segue.planner.analysis.PlanPrinter;
import dev.segue.planner.analysis.Subplan;
import java.util.Map;
import java.util.Set;

/** Refuses a source that asks for a search which cannot be made, before anything is read. */
final class FollowerCheck {
  private FollowerCheck() {}

  static void check(PlanNode plan, Map<String, SourceRecord> sources, Set<String> params) {
    for (PlanNode.Sequence sequence : plan.inputs(PlanNode.Sequence.class)) {
      for (int child = 0; child < sequence.children().size(); child++) {
        for (Subplan part : Subplan.of(sequence.children().get(child).plan())) {
          PlanNode.Scan scan = part.scan();
          SourceRecord record = requireNonNull(sources.get(scan.name()));
          try {
            if (scan.definition().canFollow() && !record.started()) {
              check(part, child > 0, record, params);
            }
          } catch (SegueException e) {
            throw e.within(PlanPrinter.label(scan)).at(scan.options().properties().location());
          }
        }
      }
    }
  }

  private static void check(
      Subplan part, boolean hasHistory, SourceRecord record, Set<String> params) {
    PlanNode.Scan scan = part.scan();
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
