package dev.segue.execution.task;

import dev.segue.checkpoint.state.StateStores;
import dev.segue.execution.binding.LateBoundOperator;
import dev.segue.model.connector.Resources;
import dev.segue.model.connector.Worker;
import dev.segue.model.error.SegueException;
import dev.segue.model.query.RunOptions;
import dev.segue.model.tree.Node;
import dev.segue.planner.analysis.Step;
import dev.segue.planner.analysis.Surroundings;
import dev.segue.planner.step.Operator;
import dev.segue.planner.step.StepPlan;
import dev.segue.storage.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;

/**
 * What one process keeps from task to task: state, operators and connections. Safe for several
 * threads.
 */
public final class WorkerProcess implements Closeable {
  private final Surroundings surroundings;
  private final Storage storage;
  private final StateStores stateStores;
  private final HeapGuard heap = new HeapGuard();
  private final Resources operators = new Resources();
  private final Map<String, Resources> pools = new ConcurrentHashMap<>();

  /** The storage of the surroundings stays the caller's to close. */
  public WorkerProcess(Surroundings surroundings, RunOptions.StateBackend backend) {
    this(surroundings, surroundings.storage(), backend);
  }

  /** A process whose splits, writers and state go through another storage. */
  public WorkerProcess(
      Surroundings surroundings, Storage storage, RunOptions.StateBackend backend) {
    this.surroundings = surroundings;
    this.storage = storage;
    this.stateStores = new StateStores(storage, backend);
  }

  public HeapGuard heap() {
    return heap;
  }

  /** What a source's splits are given. */
  public Worker forSource(String source) {
    return workerFor("source " + source);
  }

  /** Closes what is kept for a source. */
  public void retire(String source) {
    Resources pool = pools.remove("source " + source);
    if (pool != null) {
      pool.close();
    }
  }

  @Override
  public void close() throws IOException {
    operators.close();
    pools.values().forEach(Resources::close);
    stateStores.close();
  }

  Surroundings surroundings() {
    return surroundings;
  }

  StateStores stateStores() {
    return stateStores;
  }

  Worker workerFor(String owner) {
    return new PooledWorker(storage, pools.computeIfAbsent(owner, unused -> new Resources()));
  }

  /** Plans a step with its references bound. */
  StepPlan plan(Step.Defined step, Node properties, LongSupplier batchTimeMicros) {
    StepPlan plan =
        surroundings.plan(
            step.name(),
            properties,
            step.input(),
            batchTimeMicros,
            workerFor("step " + step.id()).resources());
    if (!plan.columns().output().equals(step.output().schema())) {
      throw new SegueException("binding may not change a step's columns.")
          .withNote("Planned: " + step.output().schema().toDdl())
          .withNote("Bound: " + plan.columns().output().toDdl());
    }
    return plan;
  }

  /** An operator that an earlier task gave back, or a new one. */
  LentOperator borrow(Step.Defined step, long batchTimeMicros) {
    LentOperator lent = operators.take(step.id(), LentOperator.class);
    if (lent == null) {
      AtomicLong time = new AtomicLong(batchTimeMicros);
      Function<Node, Operator> build =
          properties -> ((StepPlan.Stateless) plan(step, properties, time::get)).operator().get();
      boolean refers = !step.properties().stateReferences().isEmpty();
      lent =
          new LentOperator(
              step.id(),
              refers
                  ? new LateBoundOperator(step.properties(), build)
                  : build.apply(step.properties().properties()),
              time,
              surroundings::warn);
    }
    lent.batchTimeMicros.set(batchTimeMicros);
    return lent;
  }

  void giveBack(LentOperator lent) {
    operators.keep(lent.step, lent);
  }

  /** An operator, with the clock that its expressions read. */
  record LentOperator(
      int step, Operator operator, AtomicLong batchTimeMicros, Consumer<String> warnings)
      implements AutoCloseable {
    @Override
    public void close() {
      try {
        operator.close();
      } catch (SegueException e) {
        // No batch is left to fail, but the user's code may have lost what it held back.
        warnings.accept("while closing, " + e.getMessage());
      }
    }
  }

  private record PooledWorker(Storage storage, Resources resources) implements Worker {}
}
