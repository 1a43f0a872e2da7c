package dev.segue.execution.task;

import dev.segue.checkpoint.state.StateStores;
import dev.segue.checkpoint.store.HeapBudget;
import dev.segue.execution.binding.LateBoundOperator;
import dev.segue.job.run.RunOptions;
import dev.segue.planner.context.PlannerContext;
import dev.segue.planner.graph.Step;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.connector.SpareThreads;
import dev.segue.spi.connector.Worker;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Node;
import dev.segue.spi.step.Operator;
import dev.segue.spi.step.StepPlan;
import dev.segue.spi.vector.Batch;
import dev.segue.storage.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * What one process keeps from task to task: state, operators and connections. Safe for several
 * threads.
 */
public final class WorkerProcess implements Closeable {
  private final PlannerContext planner;
  private final Storage storage;
  private final StateStores stateStores;
  private final SpareThreads spareThreads;
  private final HeapGuard heap = new HeapGuard();
  private final AtomicLong heldPageBytes = new AtomicLong();

  /** The operators and plans that no task is using. */
  private final Resources idle = new Resources();

  private final Map<List<?>, Built> tables = new ConcurrentHashMap<>();
  private final Map<String, Resources> pools = new ConcurrentHashMap<>();

  /** The storage of the planner stays the caller's to close. */
  public WorkerProcess(PlannerContext planner, RunOptions.StateBackend backend) {
    this(planner, planner.storage(), backend, HeapBudget.ofProcess(), SpareThreads.NONE);
  }

  /** A process whose splits, writers and state go through another storage. */
  public WorkerProcess(
      PlannerContext planner,
      Storage storage,
      RunOptions.StateBackend backend,
      HeapBudget budget,
      SpareThreads spareThreads) {
    this.spareThreads = spareThreads;
    this.planner = planner;
    this.storage = storage;
    this.stateStores = new StateStores(storage, backend, budget);
  }

  public HeapGuard heap() {
    return heap;
  }

  /** The bytes of the pages that its stateful tasks hold now. */
  public AtomicLong heldPageBytes() {
    return heldPageBytes;
  }

  /** What a source's splits are given. */
  public Worker forSource(String source) {
    return workerFor("source " + source);
  }

  /**
   * The same for splits that are read a second time, so that they disturb no reader that is kept.
   */
  public Worker forRereading(String source) {
    return workerFor("reread " + source);
  }

  /** Closes what is kept for a source. */
  public void retire(String source) {
    Stream.of("source ", "reread ")
        .flatMap(kind -> Stream.ofNullable(pools.remove(kind + source)))
        .forEach(Resources::close);
  }

  @Override
  public void close() throws IOException {
    idle.close();
    pools.values().forEach(Resources::close);
    stateStores.close();
  }

  public PlannerContext planner() {
    return planner;
  }

  public StateStores stateStores() {
    return stateStores;
  }

  public Worker workerFor(String owner) {
    return new PooledWorker(
        storage, pools.computeIfAbsent(owner, unused -> new Resources()), spareThreads);
  }

  /** Plans a step with its references bound. */
  public StepPlan plan(Step step, Node properties, LongSupplier batchTimeMicros) {
    StepPlan plan =
        planner.plan(
            step.request(),
            properties,
            batchTimeMicros,
            workerFor("step " + step.id()).resources());
    if (!plan.lineage().output().equals(step.output().schema())) {
      throw new SegueException("binding may not change a step's columns.")
          .withNote("Planned: " + step.output().schema().toDdl())
          .withNote("Bound: " + plan.lineage().output().toDdl());
    }
    return plan;
  }

  /** As {@link #plan}, but an earlier task's plan if that was made from the same. */
  public LentPlan borrowPlan(BoundStep bound, long batchTimeMicros) {
    Step step = bound.defined();
    Node properties = step.properties().bind(bound.variables());
    LentPlan.Kept kept = idle.take(step.id(), LentPlan.Kept.class);
    if (kept == null
        || !kept.request().equals(step.request())
        || !kept.properties().equals(properties)) {
      AtomicLong time = new AtomicLong(batchTimeMicros);
      kept = new LentPlan.Kept(plan(step, properties, time::get), step.request(), properties, time);
    }
    kept.batchTimeMicros().set(batchTimeMicros);
    return new LentPlan(step.id(), kept, idle);
  }

  /** What a step has built from a version of a static table. The first task to ask builds it. */
  <T> T built(
      Step step, int input, BroadcastTable table, Class<T> type, Function<List<Batch>, T> build) {
    return type.cast(
        tables
            .compute(
                List.of(step.id(), input),
                (unused, last) ->
                    last != null && last.version().equals(table.id()) ? last : build(table, build))
            .value());
  }

  /** A new operator of a stateful step, from a plan for the batch's variables. */
  public LentOperator statefulOperator(Step step, LentPlan lent) {
    return new LentOperator(
        keyOf(step, BoundStep.WHOLE),
        lent.plan().operator().get(),
        lent.kept().batchTimeMicros(),
        planner::warn);
  }

  /** A new operator: the step's own, or the one that runs over an input before the exchange. */
  private LentOperator newOperator(Step step, int input, long batchTimeMicros) {
    AtomicLong time = new AtomicLong(batchTimeMicros);
    Function<Node, Operator> build =
        properties -> {
          StepPlan plan = plan(step, properties, time::get);
          Supplier<Operator> operator =
              input == BoundStep.WHOLE ? plan.operator() : plan.distributions().get(input).local();
          return operator == null ? Operator.identity() : operator.get();
        };
    boolean refers = !step.properties().stateReferences().isEmpty();
    return new LentOperator(
        keyOf(step, input),
        refers
            ? new LateBoundOperator(step.properties(), build)
            : build.apply(step.properties().properties()),
        time,
        planner::warn);
  }

  /** An operator that an earlier task gave back, or a new one. */
  public LentOperator borrow(Step step, int input, long batchTimeMicros) {
    LentOperator lent = idle.take(keyOf(step, input), LentOperator.class);
    if (lent == null) {
      return newOperator(step, input, batchTimeMicros);
    }
    lent.batchTimeMicros.set(batchTimeMicros);
    return lent;
  }

  public void giveBack(LentOperator lent) {
    idle.keep(lent.key, lent);
  }

  private static Built build(BroadcastTable table, Function<List<Batch>, ?> build) {
    try {
      return new Built(table.id(), build.apply(table.rows()));
    } catch (OutOfMemoryError | ByteWriter.LimitException e) {
      throw BroadcastTable.tooLarge(e);
    }
  }

  /** A search for a history's end runs steps with other columns than the batches do. */
  private static List<?> keyOf(Step step, int input) {
    return List.of(step.id(), input, step.request().unused(), step.request().unusedFields());
  }

  private record Built(String version, Object value) {}

  /** An operator, with the clock that its expressions read. */
  public record LentOperator(
      List<?> key, Operator operator, AtomicLong batchTimeMicros, Consumer<String> warnings)
      implements AutoCloseable {
    @Override
    public void close() {
      try {
        operator.close();
      } catch (SegueException e) {
        // Only warn, since no batch is left to fail. The user's code may have lost buffered output.
        warnings.accept("while closing, " + e.getMessage());
      }
    }
  }

  private record PooledWorker(Storage storage, Resources resources, SpareThreads spareThreads)
      implements Worker {}
}
