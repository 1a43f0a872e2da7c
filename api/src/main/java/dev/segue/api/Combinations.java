package dev.segue.api;

import dev.segue.job.StreamPlan;
import java.util.List;
import java.util.stream.Stream;

/** Builds unions and sequences. A chain of calls gives one flat list, as in a job file. */
final class Combinations {
  private Combinations() {}

  static StreamPlan sequence(StreamPlan first, List<StreamPlan> rest) {
    List<StreamPlan> before =
        isBare(first)
                && first.input() instanceof StreamPlan.FollowedBy sequence
                && !sequence.allowMissingColumns()
            ? sequence.children()
            : List.of(first);
    return StreamPlan.of(
        new StreamPlan.FollowedBy(Stream.concat(before.stream(), rest.stream()).toList(), false));
  }

  static StreamPlan union(StreamPlan first, StreamPlan other, boolean allowMissingColumns) {
    List<StreamPlan> before =
        isBare(first)
                && first.input() instanceof StreamPlan.Union union
                && union.allowMissingColumns() == allowMissingColumns
            ? union.members()
            : List.of(first);
    return StreamPlan.of(
        new StreamPlan.Union(
            Stream.concat(before.stream(), Stream.of(other)).toList(), allowMissingColumns));
  }

  static StreamPlan allowingMissingColumns(StreamPlan plan) {
    StreamPlan.Input input;
    if (plan.input() instanceof StreamPlan.Union union) {
      input = new StreamPlan.Union(union.members(), true);
    } else if (plan.input() instanceof StreamPlan.FollowedBy sequence) {
      input = new StreamPlan.FollowedBy(sequence.children(), true);
    } else {
      throw new AnalysisException(
          "`allowMissingColumns` follows `union` or `followedBy`, but this stream has one source");
    }
    return new StreamPlan(input, plan.name(), plan.steps(), plan.exports(), plan.location());
  }

  /** Whether it has no name, steps or exports of its own. */
  private static boolean isBare(StreamPlan plan) {
    return plan.equals(StreamPlan.of(plan.input()));
  }
}
