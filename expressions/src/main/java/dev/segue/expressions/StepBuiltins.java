package dev.segue.expressions;

import static dev.segue.expressions.function.FunctionDefinition.define;

import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.function.FunctionDefinition;
import dev.segue.expressions.kernel.KernelNode;
import java.util.List;

/** Functions that a step runs itself, since they do not give one value a row. */
final class StepBuiltins {

  static final List<FunctionDefinition> ALL =
      List.of(
          define(
              "explode",
              "explode(array) [as name], explode(map) [as (key, value)]",
              "In a `select`: one row for each element or entry.",
              "explode(tags) as tag",
              "",
              call -> refuse(call, "a `select`")),
          define(
              "explode_outer",
              "explode_outer(collection)",
              "The same, with one row of nulls for a null or empty collection.",
              "explode_outer(attributes) as (name, value)",
              "",
              call -> refuse(call, "a `select`")),
          define(
              "window",
              "window(ts, size[, slide[, offset]])",
              "In a `groupBy`: tumbling or sliding windows.",
              "window(ts, '10 minutes', '5 minutes')",
              "",
              call -> refuse(call, "an `aggregate` step's `groupBy`")),
          define(
              "session_window",
              "session_window(ts, gap)",
              "In a `groupBy`: runs of rows with no longer gap.",
              "session_window(ts, '30 minutes')",
              "",
              call -> refuse(call, "an `aggregate` step's `groupBy`")));

  private StepBuiltins() {}

  private static KernelNode refuse(CallSite call, String place) {
    throw call.error(
        "`"
            + call.name()
            + "` must be a whole item of "
            + place
            + ". Use its result in a later step.");
  }
}
