package dev.segue.operators.rank;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.operators.ordering.SortOrder;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.sink.OutputMode;
import dev.segue.spi.step.Distribution;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.step.Operator;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.step.StepDefinition;
import dev.segue.spi.step.StepPlan;
import java.util.List;
import java.util.function.Supplier;

/**
 * The Java API's {@code orderBy} and {@code limit}, which are right only if each batch holds the
 * whole result.
 */
public abstract class WholeResultStep extends StepDefinition<WholeResultStep.Properties> {
  /** The first rows in an order. */
  public record Properties(int n, List<Expression> orderBy) {
    public Properties {
      if (n < 0) {
        throw new SegueException("`n` cannot be negative, but is " + n);
      }
    }
  }

  private WholeResultStep(String name) {
    super(name, Properties.class, "");
  }

  /** {@code orderBy}. */
  public static final class OrderByStep extends WholeResultStep {
    public OrderByStep() {
      super("orderBy");
    }
  }

  /** {@code limit}. */
  public static final class LimitStep extends WholeResultStep {
    public LimitStep() {
      super("limit");
    }
  }

  @Override
  public StepPlan plan(Properties properties, StepContext context) {
    if (context.outputMode() != OutputMode.COMPLETE || !context.input().aggregated()) {
      throw new SegueException(
              "a stream has no last row, so this needs an aggregate before it and `outputMode(\"complete\")`.")
          .withNote("`top` keeps the first rows of each batch, or of each group.");
    }
    SortOrder order = new SortOrder(properties.orderBy(), ExpressionCompiler.over(context));
    Supplier<Operator> sorting = () -> new BatchTop(properties.n(), order);
    return StepPlan.of(Lineage.unchanged(context.input().schema(), properties.orderBy()), sorting)
        .distributed(new Distribution.Single(sorting));
  }
}
