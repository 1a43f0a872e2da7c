package dev.segue.expressions;

import static dev.segue.expressions.function.FunctionDefinition.define;

import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.function.FunctionDefinition;
import dev.segue.expressions.kernel.KernelNode;
import java.util.List;

/** Functions that a step runs itself, since they do not give one value a row. */
final class StepBuiltins {

  static final List<FunctionDefinition> WINDOWS =
      List.of(
          define(
                  "window",
                  "window(ts, size[, slide[, offset]])",
                  "Tumbling or sliding windows, in a `groupBy`. As a column, it gives a row once for each of its windows.",
                  "window(ts, '10 minutes', '5 minutes')",
                  "",
                  call ->
                      refuse(
                          call, "a `select`, a `withColumn`, or an `aggregate` step's `groupBy`"))
              .inJava(
                  "Column ts, String size; Column ts, String size, String slide; Column ts, String size, String slide, String offset; Column ts, Column size, Column... slideAndOffset"),
          define(
                  "session_window",
                  "session_window(ts, gap)",
                  "In a `groupBy`: runs of rows with no longer gap.",
                  "session_window(ts, '30 minutes')",
                  "",
                  call -> refuse(call, "an `aggregate` step's `groupBy`"))
              .inJava("Column ts, String gap; Column ts, Column gap"));

  static final List<FunctionDefinition> OVER =
      List.of(
          define(
                  "lag",
                  "lag(x[, offset[, default]]) [ignore nulls]",
                  "`x` in the row that many before this one, 1 unless given.",
                  "lag(ts) over (partition by card order by ts)",
                  "",
                  StepBuiltins::needsOver)
              .inJava(
                  "Column x, int offset; Name column, int offset; Column x, int offset, Object otherwise; Name column, int offset, Object otherwise; Column x, int offset, Object otherwise, boolean ignoreNulls"),
          define(
              "row_number",
              "row_number()",
              "The row's place, from 1.",
              "row_number() over (order by ts)",
              "",
              StepBuiltins::needsOver),
          define(
              "rank",
              "rank()",
              "The place of the first row that ties with this one.",
              "rank() over (order by ts)",
              "",
              StepBuiltins::needsOver),
          define(
              "dense_rank",
              "dense_rank()",
              "As `rank`, with no gaps after ties.",
              "dense_rank() over (order by ts)",
              "",
              StepBuiltins::needsOver));

  private StepBuiltins() {}

  private static KernelNode needsOver(CallSite call) {
    throw call.error(
        "`" + call.name() + "` needs a window, such as `over (partition by card order by ts)`");
  }

  private static KernelNode refuse(CallSite call, String place) {
    throw call.error(
        "`"
            + call.name()
            + "` must be a whole item of "
            + place
            + ". Use its result in a later step.");
  }
}
