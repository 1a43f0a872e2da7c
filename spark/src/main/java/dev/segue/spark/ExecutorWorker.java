package dev.segue.spark;

import static java.util.Objects.requireNonNull;

import dev.segue.execution.task.BlockId;
import dev.segue.execution.task.Task;
import dev.segue.execution.task.TaskReport;
import dev.segue.execution.task.WorkerProcess;
import dev.segue.execution.task.WorkerSetup;
import dev.segue.planner.context.Catalog;
import dev.segue.planner.context.PlannerContext;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.error.Failures;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.error.UnavailableException;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BatchCodec;
import dev.segue.storage.Storage;
import java.io.IOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** What an executor keeps for one run of a query, until that ends or another run replaces it. */
final class ExecutorWorker {
  private static final Map<String, ExecutorWorker> BY_CHECKPOINT = new HashMap<>();

  private final String checkpoint;
  private final String setupId;
  private final ClassLoader loader;
  private final Storage storage;
  private final WorkerProcess process;
  private final BlockingQueue<String> warnings = new LinkedBlockingQueue<>();

  /** The running tasks, and one more while it is registered. */
  private final AtomicInteger users = new AtomicInteger(1);

  private volatile boolean seesCheckpoint;

  private ExecutorWorker(String checkpoint, WorkerSetup setup, ClassLoader loader) {
    this.checkpoint = checkpoint;
    this.setupId = setup.id();
    this.loader = loader;
    Catalog catalog = Catalog.load(loader);
    storage = setup.openStorage();
    process =
        new WorkerProcess(
            new PlannerContext(
                setup.settings(), catalog, storage, loader, Clock.systemUTC(), warnings::add),
            setup.state());
  }

  /**
   * The run's worker in this process, made with a class loader if there is none. The caller
   * releases it.
   */
  static ExecutorWorker acquire(QueryAssignment assignment, ClassLoader loader) {
    synchronized (BY_CHECKPOINT) {
      ExecutorWorker worker = BY_CHECKPOINT.get(assignment.checkpoint());
      if (worker == null || !worker.setupId.equals(assignment.setupId())) {
        worker =
            new ExecutorWorker(assignment.checkpoint(), assignment.setup().unpack(loader), loader);
        ExecutorWorker replaced = BY_CHECKPOINT.put(assignment.checkpoint(), worker);
        if (replaced != null) {
          replaced.release();
        }
      }
      assignment.retired().forEach(worker.process::retire);
      worker.users.incrementAndGet();
      return worker;
    }
  }

  /** Closes the run's worker in this process, once its tasks have ended. */
  static void dismiss(QueryAssignment assignment) {
    synchronized (BY_CHECKPOINT) {
      ExecutorWorker worker = BY_CHECKPOINT.get(assignment.checkpoint());
      if (worker != null && worker.setupId.equals(assignment.setupId())) {
        BY_CHECKPOINT.remove(assignment.checkpoint());
        worker.release();
      }
    }
  }

  void release() {
    if (users.decrementAndGet() == 0) {
      Resources.discard(process);
      Resources.discard(storage);
    }
  }

  Storage storage() {
    return storage;
  }

  /** Runs a task. Its failure is a value, since another attempt would fail alike. */
  TaskOutput run(int index, StageRdd.Work work, Map<BlockId, Block> inputs) {
    try {
      // Check here too: an executor that joined late might otherwise write the checkpoint to its
      // own disk.
      if (!seesCheckpoint && storage.stat(checkpoint).isEmpty()) {
        throw SharedPaths.unseen(checkpoint, EveryExecutor.host(), "it has no such folder.");
      }
      seesCheckpoint = true;
      work.checksums().forEach((id, reported) -> Block.verified(inputs.get(id), reported));
      AttemptBlocks attempt = new AttemptBlocks(inputs, new TreeMap<>());
      TaskReport report = work.task().unpack(loader).run(process, attempt);
      List<Block> blocks = new ArrayList<>();
      attempt.written().forEach((bucket, batches) -> blocks.add(new Block(index, bucket, batches)));
      return output(report, null, blocks);
    } catch (IOException | RuntimeException | StackOverflowError | LinkageError e) {
      SegueException failure = Failures.explain(e);
      try {
        return output(null, failure, List.of());
      } catch (SegueException causeCannotTravel) {
        return output(null, withoutCause(failure), List.of());
      }
    }
  }

  private TaskOutput output(
      @Nullable TaskReport report, @Nullable SegueException failure, List<Block> blocks) {
    Map<Integer, Long> checksums = new HashMap<>();
    blocks.forEach(block -> checksums.put(block.bucket(), block.checksum()));
    List<String> warned = new ArrayList<>();
    warnings.drainTo(warned);
    return new TaskOutput(
        Serialized.of(new TaskResult(report, failure, checksums, warned, EveryExecutor.here())),
        blocks);
  }

  private static SegueException withoutCause(SegueException failure) {
    return (failure instanceof UnavailableException
            ? new UnavailableException(failure.detail(), null)
            : new SegueException(failure.detail()))
        .at(failure.location());
  }

  private record AttemptBlocks(Map<BlockId, Block> inputs, Map<Integer, List<byte[]>> written)
      implements Task.Blocks {
    @Override
    public Iterable<Batch> read(BlockId block) {
      return requireNonNull(inputs.get(block)).decoded();
    }

    @Override
    public void write(int bucket, Batch batch) {
      written.computeIfAbsent(bucket, unused -> new ArrayList<>()).add(BatchCodec.encode(batch));
    }
  }
}
