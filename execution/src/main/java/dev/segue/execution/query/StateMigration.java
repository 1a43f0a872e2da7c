package dev.segue.execution.query;

import dev.segue.checkpoint.state.StateVersion;
import dev.segue.execution.record.CommitRecord;
import dev.segue.execution.record.Layouts;
import dev.segue.model.error.SegueException;
import dev.segue.planner.analysis.PlanNode;
import dev.segue.planner.analysis.Step;
import java.util.List;
import java.util.stream.Collectors;

/** Fits the state that a checkpoint keeps to a job's stateful steps, by rank, or refuses. */
final class StateMigration {
  private static final String ADVICE =
      "State is not reused for another step. Restore it, or start again with a new checkpoint.";

  private StateMigration() {}

  static List<CommitRecord.StateRecord> fit(CommitRecord record, PlanNode plan) {
    List<Step.Defined> steps = plan.stepsIn(Step.Stateful.class);
    List<CommitRecord.StateRecord> wanted =
        steps.stream()
            .map(
                step ->
                    new CommitRecord.StateRecord(
                        step.name(), ((Step.Stateful) step.role()).layout(), StateVersion.EMPTY))
            .toList();
    if (record.batchId() < 0) {
      return wanted;
    }
    List<CommitRecord.StateRecord> kept = record.state();
    if (kept.size() != wanted.size()) {
      throw new SegueException("the job's stateful steps are not those of the checkpoint.")
          .withNote("It had: " + describe(kept))
          .withNote("It now has: " + describe(wanted))
          .withNote(ADVICE);
    }
    for (int rank = 0; rank < kept.size(); rank++) {
      String before = describe(kept.subList(rank, rank + 1));
      String now = describe(wanted.subList(rank, rank + 1));
      if (!Layouts.same(before, now)) {
        throw steps
            .get(rank)
            .blame(
                new SegueException("this step has changed since the checkpoint was written.")
                    .withNote("It was: " + before)
                    .withNote("It is now: " + now)
                    .withNote(ADVICE));
      }
    }
    return kept;
  }

  private static String describe(List<CommitRecord.StateRecord> steps) {
    return steps.isEmpty()
        ? "none"
        : steps.stream()
            .map(step -> step.step() + " with " + step.layout())
            .collect(Collectors.joining("; "));
  }
}
