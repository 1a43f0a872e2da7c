package dev.segue.operators.changes;

import dev.segue.spi.step.ChangePlan;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.step.Operator;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.step.StepDefinition;
import dev.segue.spi.step.StepPlan;
import dev.segue.spi.vector.Batch;
import java.io.IOException;
import java.util.List;

/**
 * Gives a change stream's puts as plain rows. The planner puts it where an aggregate's versions are
 * read as both.
 */
public final class PutsStep extends StepDefinition<PutsStep.Properties> {
  public record Properties() {}

  public PutsStep() {
    super("puts", Properties.class, "");
  }

  @Override
  public StepPlan plan(Properties properties, StepContext context) {
    return StepPlan.of(Lineage.unchanged(context.input().schema(), List.of()), Puts::new)
        .takingChanges(0, ChangePlan.Form.UPSERTS);
  }

  private static final class Puts extends Operator {
    @Override
    public void process(int input, Batch rows, OperatorContext context) throws IOException {
      context.emit(rows.withKinds(null).where(row -> !rows.isDelete(row)));
    }
  }
}
