package dev.segue.operators.row;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.expressions.kernel.Kernels;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Kernel;
import dev.segue.spi.expression.Stars;
import dev.segue.spi.expression.Volatility;
import dev.segue.spi.option.Property;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.step.RowEffect;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.step.StepDefinition;
import dev.segue.spi.step.StepPlan;
import dev.segue.spi.vector.Batch;
import java.util.List;

/** {@code filter}. */
public final class FilterStep extends StepDefinition<FilterStep.Properties> {
  public record Properties(
      @Property(value = "The condition.", shape = Property.Shape.SHORTHAND) Expression condition) {}

  public FilterStep() {
    super("filter", Properties.class, "Keeps the rows for which a condition is true.");
  }

  @Override
  public StepPlan plan(Properties properties, StepContext context) {
    Kernel condition = ExpressionCompiler.over(context).compileCondition(properties.condition());
    // A random condition must run once, where it is written.
    RowEffect effect =
        Volatility.isRandom(properties.condition())
            ? new RowEffect.Any()
            : new RowEffect.Filters(Stars.expand(properties.condition(), context.input().schema()));
    return StepPlan.of(
            Lineage.unchanged(context.input().schema(), List.of(properties.condition())),
            () ->
                new RowFilter() {
                  @Override
                  int choose(Batch rows, int[] kept) {
                    return Kernels.selectTrue(condition.evaluate(rows), kept);
                  }
                })
        .withEffect(effect);
  }
}
