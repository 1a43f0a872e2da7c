package dev.segue.execution.pipeline;

import dev.segue.execution.task.BoundStep;
import dev.segue.execution.task.EventTimes;
import dev.segue.execution.task.TaskContext;
import dev.segue.planner.graph.Reshape;
import dev.segue.planner.graph.Step;
import dev.segue.spi.step.RowEffect;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BatchConsumer;
import dev.segue.spi.vector.Values;
import dev.segue.spi.vector.Vector;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Answers a {@link TimeProbe} in one pipeline. If the leading projections compute the event time,
 * as by parsing JSON, it reads their result and does not compute that a second time.
 */
final class LaneTimes {
  private static final int NONE = -1;

  private final TimeProbe probe;
  private final TaskContext task;

  /** The first step that is no projection, and the event time's column in its input, if any. */
  private final int tappedStep;

  private final int tappedColumn;
  private long tappedRows;
  private @Nullable Function<Batch, Vector> fromSource;

  LaneTimes(TimeProbe probe, List<BoundStep> steps, TaskContext task) {
    this.probe = probe;
    this.task = task;
    tappedStep = (int) steps.stream().takeWhile(LaneTimes::projects).count();
    tappedColumn =
        tappedStep == 0 ? NONE : eventTimeBefore(steps.subList(tappedStep, steps.size()));
  }

  /** What a step's rows must go through on their way to it. */
  BatchConsumer before(int step, BatchConsumer next) {
    if (step != tappedStep || tappedColumn == NONE) {
      return next;
    }
    return rows -> {
      tappedRows += rows.origin() == null ? 0 : rows.size();
      measure(rows, fresh -> fresh.column(tappedColumn));
      next.accept(rows);
    };
  }

  /** Gives a source's rows to the pipeline, and measures them here unless all reach the tap. */
  void push(Batch rows, BatchConsumer pipeline) throws IOException {
    tappedRows = 0;
    pipeline.accept(rows);
    if (tappedRows != rows.size()) {
      if (fromSource == null) {
        fromSource = probe.time().compile(task.environment());
      }
      measure(rows, fromSource);
    }
  }

  private void measure(Batch rows, Function<Batch, Vector> time) {
    // Rows that the history also has do not show how far the partition has come.
    Batch fresh = task.batch().overlap().removeFrom(rows);
    if (fresh.size() > 0) {
      EventTimes times = new EventTimes();
      times.add(
          time.apply(fresh),
          fresh.origin(),
          task.batch().timeMicros() + Values.micros(probe.maxAhead()));
      task.report().eventTimes(probe.watermark()).addLanes(times);
    }
  }

  private static boolean projects(BoundStep bound) {
    return bound.step() instanceof Reshape
        || (bound.step() instanceof Step step
            && step.effect() instanceof RowEffect.Projects
            && !step.keepsChanges());
  }

  /** The column of some steps' input that reaches the watermark untouched. */
  private int eventTimeBefore(List<BoundStep> steps) {
    int column = NONE;
    for (int index = steps.size() - 1; index >= 0; index--) {
      if (steps.get(index).step() instanceof Step step
          && step.id().equals(probe.watermark())
          && step.effect() instanceof RowEffect.MarksEventTime mark) {
        column = mark.column();
      }
      column = column == NONE ? NONE : sourceOf(column, steps.get(index));
    }
    return column;
  }

  private static int sourceOf(int column, BoundStep bound) {
    if (bound.step() instanceof Reshape reshape) {
      int source = reshape.sources().get(column);
      boolean isKept =
          source >= 0 && reshape.input().type(source).equals(reshape.output().type(column));
      return isKept ? source : NONE;
    }
    return bound.step() instanceof Step step && column < step.copies().size()
        ? step.copies().get(column)
        : NONE;
  }
}
