package dev.segue.job.run;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One node of a query's graph, with the rows that it has seen: those of one batch in {@link
 * Progress}, and of all runs in {@link QueryStatus}.
 *
 * @param id the same from run to run, as long as the job keeps its shape
 * @param step its key in a job file, such as {@code kafka} or {@code filter}
 * @param name what the job calls it
 * @param detail its properties or its destination, cut short
 * @param inputs the ids of the nodes that it reads; for a sequence, those that end its children
 * @param sequence for a sequence, its place among the query's
 * @param rowsHeld what its state holds now
 * @param waitsFor what those rows are, and what releases them
 */
public record StepStatus(
    String id,
    Role role,
    String step,
    @Nullable String name,
    String detail,
    List<String> inputs,
    @Nullable Integer sequence,
    long rowsIn,
    long rowsOut,
    long rowsHeld,
    @Nullable String waitsFor) {

  /** What a node is. */
  public enum Role {
    SOURCE,
    TABLE,
    SEQUENCE,
    UNION,
    STEP,
    OUTPUT
  }

  /** This node with other figures. */
  public StepStatus with(long in, long out, long held, @Nullable String waiting) {
    return new StepStatus(id, role, step, name, detail, inputs, sequence, in, out, held, waiting);
  }

  /** This node with another account of what its rows wait for. */
  public StepStatus waitingFor(@Nullable String waiting) {
    return with(rowsIn, rowsOut, rowsHeld, waiting);
  }

  /** A graph as it is now, counting the rows that its nodes saw earlier too. */
  public static List<StepStatus> sum(List<StepStatus> earlier, List<StepStatus> now) {
    Map<String, StepStatus> byId = new HashMap<>();
    earlier.forEach(step -> byId.put(step.id, step));
    List<StepStatus> sums = new ArrayList<>();
    for (StepStatus step : now) {
      StepStatus before = byId.get(step.id);
      sums.add(
          before == null
              ? step
              : step.with(
                  before.rowsIn + step.rowsIn,
                  before.rowsOut + step.rowsOut,
                  step.rowsHeld,
                  step.waitsFor));
    }
    return sums;
  }
}
