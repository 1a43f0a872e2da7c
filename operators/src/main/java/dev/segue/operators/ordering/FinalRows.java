package dev.segue.operators.ordering;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Scalars;
import dev.segue.spi.sink.OutputMode;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.step.StreamType;

/** Guards the steps that take each row as a fact of its own, which no later row replaces. */
public final class FinalRows {
  private FinalRows() {}

  /** Refuses an input that gives a group's row again whenever it changes. */
  public static void require(StreamType input, StepContext context) {
    if (!input.aggregated() || context.outputMode() == OutputMode.APPEND) {
      return;
    }
    SegueException refusal =
        new SegueException(
                "it cannot follow an aggregate in `outputMode: "
                    + Scalars.spell(context.outputMode())
                    + "`, since it would take each version of a group for a new row.")
            .withNote(
                "Group by a window under a `watermark` and use `outputMode: append`, or put it before the aggregate.");
    throw input.changes() == null
        ? refusal
        : refusal.withNote(
            "If each change is a row to you, put `changelog: {column: op}` before it.");
  }
}
