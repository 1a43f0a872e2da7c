package dev.segue.planner.graph;

import dev.segue.spi.error.Limits;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.Property;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The properties of {@code loop}, which the coordinator runs itself. */
public record LoopProperties(
    @Property("The variables' initial values: constants or references.")
        Map<String, Expression.Literal> vars,
    @Property("Steps that keep nothing between batches.") Node body,
    @Property(
            value =
                "New values, all computed from the old ones. They may use aggregates over the iteration's output.",
            orElse = "{}")
        Map<String, Expression> update,
    @Property(
            value =
                "The loop repeats while this holds for the updated values. Without it, the body runs once.",
            key = "while")
        @Nullable Expression condition,
    @Property(value = "Whether all iterations' rows go on, or the last one's.", orElse = "all")
        Output output,
    @Property(
            value = "Whether each iteration reads the previous one's output.",
            orElse = "false",
            fixed = true)
        boolean feedback,
    @Property(
            value = "Whether the next batch starts from the last updated values.",
            orElse = "false",
            fixed = true)
        boolean carry,
    @Property(value = "Beyond this many iterations the query stops.", orElse = "1000")
        int maxIterations) {
  public static final String NAME = "loop";
  public static final String MEANING =
      "Repeats steps over each batch, with variables that change each time.";

  public LoopProperties {
    Limits.requirePositive("maxIterations", maxIterations);
  }

  /** Which iterations' rows go on. */
  public enum Output {
    ALL,
    LAST
  }
}
