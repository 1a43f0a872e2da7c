package dev.segue.execution.pipeline;

import dev.segue.execution.task.BoundStep;
import dev.segue.execution.task.TaskContext;
import dev.segue.expressions.ExpressionCompiler;
import dev.segue.expressions.RowBounds;
import dev.segue.planner.graph.NodeId;
import dev.segue.planner.graph.Reshape;
import dev.segue.planner.graph.Step;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Environment;
import dev.segue.spi.option.Node;
import dev.segue.spi.step.RowEffect;
import dev.segue.spi.step.StepPlan;
import dev.segue.spi.step.Variables;
import dev.segue.spi.type.DataType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.Vectors;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/**
 * Tests column statistics against the filters at the start of a pipeline, so that a split can skip
 * rows unread.
 *
 * @param planner plans a step with its bound properties
 */
public record LeadingFilters(
    List<BoundStep> steps, Environment environment, BiFunction<Step, Node, StepPlan> planner) {
  LeadingFilters(List<BoundStep> steps, TaskContext task) {
    this(
        steps,
        task.environment(),
        (step, properties) -> task.worker().plan(step, properties, task.batch()::timeMicros));
  }

  /** Whether a filter drops every row within the bounds. */
  public boolean dropAll(Batch sourceBounds) {
    Batch bounds = sourceBounds;
    for (BoundStep bound : steps) {
      if (bound.step() instanceof Reshape reshape) {
        bounds = reshaped(reshape, bounds);
      } else if (!(bound.step() instanceof Step step
          && step.effect() instanceof RowEffect.Filters
          && !step.keepsChanges())) {
        return false;
      } else if (dropsAll(step, bound.variables(), bounds)) {
        return true;
      }
    }
    return false;
  }

  /** The first of the filters, which counts the rows that are passed over as its own. */
  NodeId first() {
    return steps.stream()
        .filter(bound -> bound.step() instanceof Step)
        .findFirst()
        .orElseThrow()
        .defined()
        .id();
  }

  private boolean dropsAll(Step step, Variables variables, Batch bounds) {
    try {
      RowEffect.Filters filter =
          (RowEffect.Filters) planner.apply(step, step.properties().bind(variables)).rows();
      return !new RowBounds(new ExpressionCompiler(step.input(0).all(), environment), bounds)
          .mayMeet(filter.condition());
    } catch (SegueException e) {
      // Read the rows: if one of them causes this error, the filter reports it with its place.
      return false;
    }
  }

  private static Batch reshaped(Reshape step, Batch bounds) {
    List<Vector> columns = new ArrayList<>();
    for (int source : step.sources()) {
      DataType type = step.output().type(columns.size());
      boolean isKept = source >= 0 && bounds.column(source).type().equals(type);
      columns.add(isKept ? bounds.column(source) : Vectors.nulls(type, bounds.size()));
    }
    return new Batch(columns, bounds.size());
  }
}
