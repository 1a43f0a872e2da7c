package dev.segue.expressions;

import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.function.FunctionDefinition;
import dev.segue.expressions.function.FunctionDescription;
import dev.segue.expressions.kernel.KernelNode;

/** Functions that a step runs itself, since they do not give one value a row. */
enum StepFunction implements FunctionDefinition {
  EXPLODE(
      "explode",
      "explode(array) [as name], explode(map) [as (key, value)]",
      "In a `select`: one row for each element or entry.",
      "explode(tags) as tag",
      ""),
  EXPLODE_OUTER(
      "explode_outer",
      "explode_outer(collection)",
      "The same, with one row of nulls for a null or empty collection.",
      "explode_outer(attributes) as (name, value)",
      ""),
  WINDOW(
      "window",
      "window(ts, size[, slide[, offset]])",
      "In a `groupBy`: tumbling or sliding windows.",
      "window(ts, '10 minutes', '5 minutes')",
      ""),
  SESSION_WINDOW(
      "session_window",
      "session_window(ts, gap)",
      "In a `groupBy`: runs of rows with no longer gap.",
      "session_window(ts, '30 minutes')",
      "");

  @SuppressWarnings("ImmutableEnumChecker") // A record of strings.
  private final FunctionDescription description;

  StepFunction(String names, String signature, String summary, String example, String result) {
    description = new FunctionDescription(names, signature, summary, example, result);
  }

  @Override
  public FunctionDescription description() {
    return description;
  }

  @Override
  public KernelNode bind(CallSite call) {
    String place =
        switch (this) {
          case EXPLODE, EXPLODE_OUTER -> "a `select`";
          case WINDOW, SESSION_WINDOW -> "an `aggregate` step's `groupBy`";
        };
    throw call.error(
        "`"
            + call.name()
            + "` must be a whole item of "
            + place
            + ". Use its result in a later step.");
  }
}
