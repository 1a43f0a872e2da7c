package dev.segue.execution.task;

import dev.segue.expressions.Casts;
import dev.segue.expressions.aggregate.Accumulators;
import dev.segue.model.bytes.ByteWriter;
import dev.segue.model.connector.Resources;
import dev.segue.model.error.Failures;
import dev.segue.model.error.SegueException;
import dev.segue.model.type.DataType;
import dev.segue.model.type.Primitive;
import dev.segue.model.type.StructType;
import dev.segue.model.vector.BatchConsumer;
import dev.segue.model.vector.NullVector;
import dev.segue.model.vector.Values;
import dev.segue.model.vector.Vector;
import dev.segue.model.vector.Vectors;
import dev.segue.planner.analysis.Step;
import dev.segue.planner.step.Operator;
import dev.segue.planner.step.Variables;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A lane's steps, chained so that each batch is pushed through them all while it is in cache. */
final class Pipeline implements AutoCloseable {
  private final WorkerProcess worker;
  private final BatchInfo batch;
  private final TaskReport report;
  private final List<WorkerProcess.LentOperator> borrowed = new ArrayList<>();
  private final Deque<Action> endings = new ArrayDeque<>();
  private BatchConsumer head;

  /**
   * The first failure. The steps before the one that failed see it pass, and must not take the
   * blame.
   */
  private @Nullable SegueException failure;

  /** Something that may fail. */
  @FunctionalInterface
  interface Action {
    void run() throws IOException;
  }

  Pipeline(WorkerProcess worker, BatchInfo batch, TaskReport report, BatchConsumer end) {
    this.worker = worker;
    this.batch = batch;
    this.report = report;
    this.head = guarded(UnaryOperator.identity(), end);
  }

  /** Pushes whatever a source of rows gives through the steps, and finishes them. */
  void run(List<Lane.BoundStep> steps, Feed feed) throws IOException {
    for (int i = steps.size() - 1; i >= 0; i--) {
      head = link(steps.get(i).step(), steps.get(i).variables(), head);
    }
    guard(UnaryOperator.identity(), () -> feed.into(head));
    for (Action ending : endings) {
      ending.run();
    }
    borrowed.forEach(worker::giveBack);
    borrowed.clear();
  }

  /** Gives rows. */
  @FunctionalInterface
  interface Feed {
    void into(BatchConsumer out) throws IOException;
  }

  /** Closes the operators that a failure left in an unknown state. */
  @Override
  public void close() {
    borrowed.forEach(Resources::discard);
  }

  private BatchConsumer link(Step step, Variables variables, BatchConsumer next)
      throws IOException {
    if (step instanceof Step.Reshape reshape) {
      return reshape(reshape, next);
    } else if (step instanceof Step.Summarise summarise) {
      return summarise(summarise, variables, next);
    }
    Step.Defined defined = (Step.Defined) step;
    if (defined.role() instanceof Step.Watermark watermark) {
      EventTimes times = report.eventTimes(watermark.key());
      long limit = batch.timeMicros() + Values.micros(watermark.policy().maxAhead());
      return rows -> {
        times.add(rows.column(watermark.column()), rows.origin(), limit);
        next.accept(rows);
      };
    }
    guard(defined::blame, () -> borrowed.add(worker.borrow(defined, batch.timeMicros())));
    Operator operator = borrowed.get(borrowed.size() - 1).operator();
    guard(defined::blame, () -> operator.register(variables));
    endings.addFirst(() -> guard(defined::blame, () -> operator.finish(next)));
    return guarded(defined::blame, rows -> operator.process(rows, next));
  }

  private BatchConsumer reshape(Step.Reshape step, BatchConsumer next) {
    StructType output = step.output().all();
    return guarded(
        UnaryOperator.identity(),
        rows -> {
          List<Vector> columns = new ArrayList<>(output.size());
          for (int source : step.sources()) {
            DataType type = output.type(columns.size());
            Vector column = source < 0 ? null : rows.column(source);
            if (column == null
                || (column instanceof NullVector
                    && step.input().all().type(source) == Primitive.VOID)) {
              columns.add(Vectors.nulls(type, rows.size()));
            } else {
              columns.add(
                  column instanceof NullVector || column.type().equals(type)
                      ? column
                      : Casts.widen(column, type));
            }
          }
          next.accept(rows.withColumns(columns));
        });
  }

  private BatchConsumer summarise(Step.Summarise step, Variables variables, BatchConsumer next) {
    Accumulators accumulators =
        step.compile(variables, worker.surroundings().environment(batch::timeMicros))
            .newAccumulators();
    ByteWriter partial = new ByteWriter(64);
    endings.addFirst(
        () -> {
          accumulators.write(0, partial);
          report.summaries(step.key()).add(partial.toByteArray());
        });
    return guarded(
        error -> error.at(step.location()),
        rows -> {
          accumulators.add(rows, new int[rows.size()], 1);
          next.accept(rows);
        });
  }

  private BatchConsumer guarded(UnaryOperator<SegueException> blame, BatchConsumer consumer) {
    return rows -> {
      if (rows.size() > 0) {
        worker.heap().check();
        guard(blame, () -> consumer.accept(rows));
      }
    };
  }

  private void guard(UnaryOperator<SegueException> blame, Action action) {
    try {
      action.run();
    } catch (IOException | RuntimeException e) {
      if (failure == null) {
        failure = blame.apply(Failures.explain(e));
      }
    }
    // Also when a user's operator has caught it, since rows would be lost.
    if (failure != null) {
      throw failure;
    }
  }
}
