package dev.segue.execution.task;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.expressions.RowBounds;
import dev.segue.planner.graph.Reshape;
import dev.segue.planner.graph.Step;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.step.RowEffect;
import dev.segue.spi.step.Variables;
import dev.segue.spi.type.DataType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.Vectors;
import java.util.ArrayList;
import java.util.List;

/**
 * Tests column statistics against the filters at the start of a pipeline, so that a split can skip
 * rows unread.
 */
record LeadingFilters(List<BoundStep> steps, TaskContext task) {
  /** Whether a filter drops every row within the bounds. */
  boolean dropAll(Batch sourceBounds) {
    Batch bounds = sourceBounds;
    for (BoundStep bound : steps) {
      if (bound.step() instanceof Reshape reshape) {
        bounds = reshaped(reshape, bounds);
      } else if (!(bound.step() instanceof Step step
          && step.effect() instanceof RowEffect.Filters)) {
        return false;
      } else if (dropsAll(step, bound.variables(), bounds)) {
        return true;
      }
    }
    return false;
  }

  private boolean dropsAll(Step step, Variables variables, Batch bounds) {
    try {
      RowEffect.Filters filter =
          (RowEffect.Filters)
              task.worker()
                  .plan(step, step.properties().bind(variables), task.batch()::timeMicros)
                  .rows();
      return !new RowBounds(new ExpressionCompiler(step.input(0).all(), task.environment()), bounds)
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
