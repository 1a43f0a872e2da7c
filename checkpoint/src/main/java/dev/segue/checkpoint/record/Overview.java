package dev.segue.checkpoint.record;

import dev.segue.job.run.SourceStatus;
import dev.segue.job.run.StepStatus;
import dev.segue.spi.option.Node;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the checkpoint keeps for people. No result depends on it.
 *
 * @param steps an output's {@code waitsFor} holds only while that output is pending
 * @param tables by each state table's folder
 * @param definitions what it takes to plan a step again, for those whose operators show their
 *     state; by the folder of the step's first table
 */
public record Overview(
    List<StepStatus> steps,
    List<SourceStatus> sources,
    Map<String, Held> tables,
    Map<String, Node> definitions) {
  public static final Overview NONE = new Overview(List.of(), List.of(), Map.of(), Map.of());

  /** The id of an output among the steps. */
  public static String stepOf(String output) {
    return ("output " + output).strip();
  }

  /** The steps, of whose outputs only the pending ones wait. */
  List<StepStatus> stepsGiven(List<CommitRecord.Pending> pending) {
    List<String> owed = pending.stream().map(each -> stepOf(each.output())).toList();
    return steps.stream()
        .map(
            step ->
                step.role() == StepStatus.Role.OUTPUT && !owed.contains(step.id())
                    ? step.waitingFor(null)
                    : step)
        .toList();
  }

  /**
   * What a state table holds.
   *
   * @param nextExpiry the least of its entries' expiries, if any is known to have one
   */
  public record Held(long rows, @Nullable Long nextExpiry) {}
}
