package dev.segue.spi.step;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a step gives, and how it runs. Start with {@link #of}, and add what applies.
 *
 * @param distributions one for each input
 * @param state null if it keeps nothing between batches
 * @param rows what it does to the rows, as far as the planner can use that
 * @param changes whether it takes and gives change streams
 */
public record StepPlan(
    Lineage lineage,
    List<Distribution> distributions,
    Supplier<Operator> operator,
    @Nullable StatePlan state,
    RowEffect rows,
    ChangePlan changes) {
  /** A step with one input, of which each operator may see any share. */
  public static StepPlan of(Lineage lineage, Supplier<Operator> operator) {
    return new StepPlan(
        lineage,
        List.of(new Distribution.Anywhere()),
        operator,
        null,
        new RowEffect.Any(),
        ChangePlan.NONE);
  }

  public StepPlan distributed(Distribution... inputs) {
    return new StepPlan(lineage, List.of(inputs), operator, state, rows, changes);
  }

  public StepPlan keeping(StatePlan kept) {
    return new StepPlan(lineage, distributions, operator, kept, rows, changes);
  }

  public StepPlan withEffect(RowEffect effect) {
    return new StepPlan(lineage, distributions, operator, state, effect, changes);
  }

  /** Lets an input be a change stream, which {@link StreamType#changes} tells. */
  public StepPlan takingChanges(int input, ChangePlan.Form form) {
    Map<Integer, ChangePlan.Form> takes = new HashMap<>(changes.takes());
    takes.put(input, form);
    return new StepPlan(
        lineage, distributions, operator, state, rows, new ChangePlan(takes, changes.gives()));
  }

  /** Makes its output a change stream. Its operator marks deletes with {@code Batch.withKinds}. */
  public StepPlan givingChanges(Changes given) {
    return new StepPlan(
        lineage, distributions, operator, state, rows, new ChangePlan(changes.takes(), given));
  }
}
