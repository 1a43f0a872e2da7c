package dev.segue.planner.analysis;

import dev.segue.expressions.Environment;
import dev.segue.expressions.aggregate.Aggregation;
import dev.segue.model.error.Location;
import dev.segue.model.error.SegueException;
import dev.segue.model.expression.Expression;
import dev.segue.model.type.DataType;
import dev.segue.model.type.StructType;
import dev.segue.planner.binding.Rewritten;
import dev.segue.planner.step.Columns;
import dev.segue.planner.step.StepInput;
import dev.segue.planner.step.StepPlan;
import dev.segue.planner.step.Variables;
import dev.segue.planner.step.WatermarkPolicy;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An analysed step. Tasks carry these, and build their operators from them. */
public sealed interface Step extends Serializable {
  StepInput input();

  StepInput output();

  /**
   * A step that a definition gives.
   *
   * @param id unique in its plan
   */
  record Defined(
      int id,
      String name,
      Rewritten properties,
      StepInput input,
      StepInput output,
      Columns columns,
      Role role)
      implements Step {
    /** Says of an error which step it comes from. */
    public SegueException blame(SegueException error) {
      return error.location().isKnown() && error.detail().startsWith(name + ": ")
          ? error
          : properties.explain(error.within(name).at(properties.properties().location()));
    }
  }

  /** What the coordinator must know of a defined step. */
  sealed interface Role extends Serializable {}

  /** It keeps nothing. One that filters has a condition in its plan. */
  record Stateless(StepPlan.Reach reach, boolean filters) implements Role {}

  /** It marks an event time. The checkpoint knows it by its key. */
  record Watermark(String key, int column, WatermarkPolicy policy) implements Role {}

  /** It keeps state. The checkpoint knows it by its rank. */
  record Stateful(int rank, String layout, boolean evicts, boolean selectsRows) implements Role {}

  /**
   * Picks, repeats and widens columns, as where streams meet.
   *
   * @param sources for each column of the output, hidden ones too, its column of the input; -1 for
   *     nulls
   * @param unreadable why an output column stands for stored data that cannot be read
   */
  record Reshape(
      StepInput input, StepInput output, List<Integer> sources, Map<Integer, String> unreadable)
      implements Step {}

  /**
   * Passes rows on, and aggregates them for an export or a loop's update.
   *
   * @param values the expressions, by the variable that each gives
   */
  record Summarise(
      String key,
      Map<String, Expression> values,
      List<DataType> types,
      StepInput input,
      Location location)
      implements Step {
    @Override
    public StepInput output() {
      return input;
    }

    /** Compiles the expressions with their variables bound. */
    public Aggregation compile(Variables variables, Environment environment) {
      List<Expression> bound =
          values.values().stream().map(value -> Rewritten.bind(value, variables)).toList();
      return Aggregation.compile(
          bound, input.schema(), input.hidden(), StructType.EMPTY, environment);
    }
  }

  /**
   * A {@code loop}.
   *
   * @param properties all but the body; references to its own variables are in the update and the
   *     condition
   */
  record Loop(
      Rewritten properties,
      Map<String, DataType> types,
      List<Step> body,
      Summarise update,
      @Nullable Expression condition,
      boolean feedback,
      StepInput input,
      StepInput output)
      implements Step {}

  /** An {@code if}. */
  record Branch(
      Expression condition,
      List<Step> then,
      List<Step> otherwise,
      StepInput input,
      StepInput output,
      Location location)
      implements Step {}
}
