package dev.segue.operators.changes;

import dev.segue.spi.step.ChangePlan;
import dev.segue.spi.step.Changes;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.step.StepDefinition;
import dev.segue.spi.step.StepPlan;
import dev.segue.spi.step.StreamType;
import java.util.function.UnaryOperator;

/**
 * Leaves each key's last change of a batch. The planner puts it before a sink that takes changes.
 */
public final class LastChangesStep extends StepDefinition<LastChangesStep.Properties> {
  public record Properties() {}

  public LastChangesStep() {
    super("lastChanges", Properties.class, "");
  }

  @Override
  public StepPlan plan(Properties properties, StepContext context) {
    StreamType input = context.input();
    Changes changes = ChangelogStep.changesOf(input);
    return StepPlan.of(
            Lineage.unchanged(input.schema(), changes.keyIn(input.schema())),
            () -> new Compaction(input, UnaryOperator.identity()))
        .distributed(Compaction.distributionOf(changes))
        .takingChanges(0, ChangePlan.Form.PATCHES)
        .givingChanges(changes);
  }
}
