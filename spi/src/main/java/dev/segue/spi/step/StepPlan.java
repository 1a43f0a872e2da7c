package dev.segue.spi.step;

import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a step gives, and how it runs. Start with {@link #of}, and add what applies.
 *
 * @param distributions one for each input
 * @param state null if it keeps nothing between batches
 * @param rows what it does to the rows, as far as the planner can use that
 */
public record StepPlan(
    Lineage lineage,
    List<Distribution> distributions,
    Supplier<Operator> operator,
    @Nullable StatePlan state,
    RowEffect rows) {
  /** A step with one input, of which each operator may see any share. */
  public static StepPlan of(Lineage lineage, Supplier<Operator> operator) {
    return new StepPlan(
        lineage, List.of(new Distribution.Anywhere()), operator, null, new RowEffect.Any());
  }

  public StepPlan distributed(Distribution... inputs) {
    return new StepPlan(lineage, List.of(inputs), operator, state, rows);
  }

  public StepPlan keeping(StatePlan kept) {
    return new StepPlan(lineage, distributions, operator, kept, rows);
  }

  public StepPlan withEffect(RowEffect effect) {
    return new StepPlan(lineage, distributions, operator, state, effect);
  }
}
