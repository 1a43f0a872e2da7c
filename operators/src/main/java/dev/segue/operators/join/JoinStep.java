package dev.segue.operators.join;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.option.ColumnName;
import dev.segue.spi.option.Property;
import dev.segue.spi.step.OtherInput;
import dev.segue.spi.step.StatePlan;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.step.StepDefinition;
import dev.segue.spi.step.StepPlan;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code join}, with another stream or with a static table. */
public final class JoinStep extends StepDefinition<JoinStep.Properties> {
  /**
   * Its properties. Only Java sets {@code tableFirst}, for a program that has the static table on
   * the left.
   */
  public record Properties(
      @Property(
              value =
                  "The right side: `{stream: NAME}`, a `followedBy` or `union`, or a static table: `{table: NAME}`, or a source of files. It may have `steps`.",
              fixed = true)
          OtherInput with,
      @Property(
              value =
                  "Columns of both sides that must be equal. They come out once, first. A null matches nothing.",
              orElse = "[]")
          List<ColumnName> keys,
      @Property(
              "What else a pair of rows must meet. Equalities in it work as keys, and comparisons of event times bound the state.")
          @Nullable Expression condition,
      @Property(value = "Which rows are kept.", orElse = "inner", fixed = true) JoinType how,
      @Property("A static table is read at each start, and again when it is this old.")
          @Nullable Duration refreshEvery,
      @Property(value = StatePlan.NAME_MEANING, fixed = true) @Nullable String name,
      @Property(value = "", orElse = "false", fixed = true) boolean tableFirst) {}

  public JoinStep() {
    super(
        "join",
        Properties.class,
        "Matches each row with the rows of another stream, or of a static table.");
  }

  @Override
  public StepPlan plan(Properties properties, StepContext context) {
    if (properties.keys().isEmpty() && properties.condition() == null) {
      throw new SegueException("it needs `keys` with at least one column, or a `condition`");
    }
    PairColumns columns = new PairColumns(context.inputs(), properties.keys());
    return context.inputs().get(1).bounded()
        ? StaticJoin.plan(properties, columns, context)
        : StreamJoin.plan(properties, columns, context);
  }
}
