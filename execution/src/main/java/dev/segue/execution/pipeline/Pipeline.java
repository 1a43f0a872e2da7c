package dev.segue.execution.pipeline;

import dev.segue.execution.task.BoundStep;
import dev.segue.execution.task.EventTimes;
import dev.segue.execution.task.StepReport;
import dev.segue.execution.task.StepRuntime;
import dev.segue.execution.task.TaskContext;
import dev.segue.execution.task.WorkerProcess;
import dev.segue.expressions.aggregate.Accumulators;
import dev.segue.planner.graph.Reshape;
import dev.segue.planner.graph.Step;
import dev.segue.planner.graph.Summarise;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.error.Failures;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.step.Distribution;
import dev.segue.spi.step.Operator;
import dev.segue.spi.step.RowEffect;
import dev.segue.spi.step.Variables;
import dev.segue.spi.vector.BatchConsumer;
import dev.segue.spi.vector.Values;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.LongConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A fragment's steps, chained so that each batch is pushed through them all while it is in cache.
 */
public final class Pipeline implements AutoCloseable {
  private final TaskContext task;
  private final List<WorkerProcess.LentOperator> borrowed = new ArrayList<>();
  private final Deque<Action> endings = new ArrayDeque<>();
  private final BatchConsumer end;

  /**
   * The first failure. It passes back through the earlier steps, which must not add their names to
   * it.
   */
  private @Nullable SegueException failure;

  /** Something that may fail. */
  @FunctionalInterface
  interface Action {
    void run() throws IOException;
  }

  /** Gives rows. */
  @FunctionalInterface
  public interface Feed {
    void into(BatchConsumer out) throws IOException;
  }

  public Pipeline(TaskContext task, BatchConsumer end) {
    this.task = task;
    this.end = guarded(UnaryOperator.identity(), end);
  }

  /** Pushes whatever a source of rows gives through the steps, and finishes them. */
  public void run(List<BoundStep> steps, Feed feed) throws IOException {
    run(steps, (step, next) -> next, feed);
  }

  /** The same, with something to put before each step, given its place. */
  void run(List<BoundStep> steps, BiFunction<Integer, BatchConsumer, BatchConsumer> taps, Feed feed)
      throws IOException {
    BatchConsumer head = open(steps, taps);
    drive(() -> feed.into(head));
  }

  /** Chains the steps, and returns what takes their rows. */
  BatchConsumer open(
      List<BoundStep> steps, BiFunction<Integer, BatchConsumer, BatchConsumer> taps) {
    BatchConsumer head = end;
    for (int i = steps.size() - 1; i >= 0; i--) {
      head = taps.apply(i, link(steps.get(i), head));
    }
    return head;
  }

  /** Runs what gives the steps their rows, which may also open them, and then finishes them. */
  void drive(Action feeding) throws IOException {
    guard(UnaryOperator.identity(), feeding);
    for (Action ending : endings) {
      ending.run();
    }
    borrowed.forEach(task.worker()::giveBack);
    borrowed.clear();
  }

  /** Closes the operators that a failure left in an unknown state. */
  @Override
  public void close() {
    borrowed.forEach(Resources::discard);
  }

  private BatchConsumer link(BoundStep bound, BatchConsumer next) {
    if (bound.step() instanceof Reshape reshape) {
      return guarded(UnaryOperator.identity(), rows -> next.accept(reshape.apply(rows)));
    } else if (bound.step() instanceof Summarise summarise) {
      return summarise(summarise, bound.variables(), next);
    }
    StepReport report = task.report().step(bound.defined().id());
    // A step with a local pass takes its rows there, and gives them after the exchange.
    boolean isWhole = bound.input() == BoundStep.WHOLE;
    BatchConsumer step = operate(bound, isWhole ? counting(report::countOut, next) : next);
    return isWhole && bound.defined().takes(0, Distribution.Single.class)
        ? step
        : counting(report::countIn, step);
  }

  /** Tells the size of each batch on its way. */
  public static BatchConsumer counting(LongConsumer count, BatchConsumer next) {
    return rows -> {
      count.accept(rows.size());
      next.accept(rows);
    };
  }

  private BatchConsumer operate(BoundStep bound, BatchConsumer next) {
    Step step = bound.defined();
    guard(
        step::blame,
        () -> borrowed.add(task.worker().borrow(step, bound.input(), task.batch().timeMicros())));
    Operator operator = borrowed.get(borrowed.size() - 1).operator();
    RowEffect.MarksEventTime mark =
        step.effect() instanceof RowEffect.MarksEventTime given ? given : null;
    KeptChanges kept = step.keepsChanges() && mark == null ? new KeptChanges(step) : null;
    StepRuntime context =
        new StepRuntime(
            bound,
            task,
            mark != null ? observing(step, mark, next) : kept != null ? kept::collect : next);
    guard(step::blame, () -> operator.register(bound.variables()));
    endings.addFirst(() -> guard(step::blame, () -> operator.finish(context)));
    BatchConsumer process = rows -> operator.process(Math.max(0, bound.input()), rows, context);
    BatchConsumer isolated = rows -> context.isolatingFailures(rows, process);
    return guarded(
        step::blame,
        kept == null ? isolated : rows -> next.accept(kept.apply(rows, isolated, process)));
  }

  private BatchConsumer observing(Step step, RowEffect.MarksEventTime mark, BatchConsumer next) {
    EventTimes times = task.report().eventTimes(step.id());
    long limit = task.batch().timeMicros() + Values.micros(mark.policy().maxAhead());
    return rows -> {
      times.add(rows.column(mark.column()), rows.origin(), limit);
      next.accept(rows);
    };
  }

  private BatchConsumer summarise(Summarise step, Variables variables, BatchConsumer next) {
    Accumulators accumulators = step.compile(variables, task.environment()).newAccumulators();
    ByteWriter partial = new ByteWriter(64);
    endings.addFirst(
        () -> {
          accumulators.write(0, partial);
          task.report().summaries(step.id()).add(partial.toByteArray());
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
        task.worker().heap().check();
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
    // Throw even if a user's operator caught the failure, since rows would otherwise be lost.
    if (failure != null) {
      throw failure;
    }
  }
}
