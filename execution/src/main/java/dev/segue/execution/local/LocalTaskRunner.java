package dev.segue.execution.local;

import dev.segue.checkpoint.store.HeapBudget;
import dev.segue.execution.task.BlockId;
import dev.segue.execution.task.BroadcastTable;
import dev.segue.execution.task.Task;
import dev.segue.execution.task.TaskOutOfMemoryError;
import dev.segue.execution.task.TaskReport;
import dev.segue.execution.task.TaskRunner;
import dev.segue.execution.task.WorkerProcess;
import dev.segue.job.run.RunOptions;
import dev.segue.job.run.TestHooks;
import dev.segue.planner.context.PlannerContext;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.connector.SpareThreads;
import dev.segue.spi.error.Failures;
import dev.segue.spi.vector.Batch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Runs tasks on the coordinator's thread and a few more, so that a small batch changes no thread at
 * all.
 */
public final class LocalTaskRunner implements TaskRunner {
  /** Enough to make a batch's fixed costs small, and little enough that its rows die young. */
  private static final long TARGET_ROWS = 500_000;

  private static final long MOST_TARGET_BYTES = 256L << 20;

  /** What tasks need for the rows that they work on, however small the heap. */
  private static final long WORKING_BYTES = 24L << 20;

  private final int threads;
  private final BackgroundSyncs syncs;
  private final WorkerProcess worker;
  private final BlockStore blocks;
  private final ThreadPool helpers;
  private final BackgroundThreads background;
  private final AtomicInteger busyThreads = new AtomicInteger();
  private final TaskOutOfMemoryError outOfMemory = new TaskOutOfMemoryError();

  /** The background threads stay the caller's to close. */
  public LocalTaskRunner(
      PlannerContext planner, RunOptions options, TestHooks hooks, BackgroundThreads background) {
    threads = options.threads();
    this.background = background;
    syncs = new BackgroundSyncs(planner.storage(), threads, background);
    HeapBudget budget =
        hooks.stateHeapBytes().stream()
            .mapToObj(HeapBudget::of)
            .findAny()
            .orElseGet(HeapBudget::ofProcess);
    worker = new WorkerProcess(planner, syncs, options.state(), budget, new IdleThreads());
    blocks = new BlockStore(blockShareOf(Runtime.getRuntime().maxMemory()));
    helpers =
        new ThreadPool(
            "segue-task",
            options.classLoader(),
            factory -> Executors.newFixedThreadPool(Math.max(1, threads - 1), factory));
  }

  @Override
  public int parallelism() {
    return threads;
  }

  @Override
  public long targetRows() {
    return TARGET_ROWS;
  }

  @Override
  public long targetBytes() {
    return Math.min(MOST_TARGET_BYTES, Runtime.getRuntime().maxMemory() / 8);
  }

  @Override
  public List<TaskReport> run(int stage, List<Task> tasks) {
    TaskReport[] reports = new TaskReport[tasks.size()];
    @Nullable Throwable[] failures = new Throwable[tasks.size()];
    AtomicInteger next = new AtomicInteger();
    Runnable work =
        () -> {
          for (int task = next.getAndIncrement();
              task < tasks.size();
              task = next.getAndIncrement()) {
            try {
              reports[task] = tasks.get(task).run(worker, new TaskBlocks(blocks, stage, task));
            } catch (IOException | RuntimeException | Error e) {
              failures[task] = e;
              next.set(tasks.size());
            }
          }
          busyThreads.decrementAndGet();
        };
    int needed = Math.max(1, Math.min(threads, tasks.size()));
    busyThreads.addAndGet(needed);
    List<CompletableFuture<Void>> helping = new ArrayList<>();
    for (int i = 1; i < needed; i++) {
      helping.add(CompletableFuture.runAsync(work, helpers));
    }
    work.run();
    helping.forEach(CompletableFuture::join);
    // Throw the first failure in read order, so that the same input always gives the same error.
    for (int task = 0; task < failures.length; task++) {
      Throwable failure = failures[task];
      if (failure instanceof OutOfMemoryError noRoom) {
        throw outOfMemory.of(tasks.get(task), noRoom);
      } else if (failure != null) {
        throw Failures.explain(failure);
      }
    }
    return List.of(reports);
  }

  @Override
  public Unsynced takeUnsynced() {
    return syncs.take();
  }

  @Override
  public Iterable<Batch> read(BlockId block) {
    worker.heap().check();
    return blocks.read(block);
  }

  @Override
  public BroadcastTable broadcast(List<Batch> rows) {
    return new HeldTable(UUID.randomUUID().toString(), rows);
  }

  @Override
  public void release(int stage) {
    blocks.release(stage);
  }

  @Override
  public Resources resourcesOf(String source) {
    return worker.forSource(source).resources();
  }

  @Override
  public void retire(String source) {
    worker.retire(source);
  }

  @Override
  public void close() throws IOException {
    syncs.close();
    blocks.close();
    try (helpers) {
      worker.close();
    }
  }

  private static long blockShareOf(long heapBytes) {
    return Math.max(heapBytes / 8, heapBytes / 4 - WORKING_BYTES);
  }

  private final class IdleThreads implements SpareThreads {
    @Override
    public boolean isAnySpare() {
      return background.isParallel() && busyThreads.get() < threads;
    }

    @Override
    public boolean tryStart(Runnable work) {
      if (!isAnySpare()
          || busyThreads.getAndUpdate(busy -> busy < threads ? busy + 1 : busy) >= threads) {
        return false;
      }
      background.execute(
          () -> {
            work.run();
            busyThreads.decrementAndGet();
          });
      return true;
    }
  }

  private record HeldTable(String id, List<Batch> rows) implements BroadcastTable {}

  private record TaskBlocks(BlockStore store, int stage, int task) implements Task.Blocks {
    @Override
    public Iterable<Batch> read(BlockId block) {
      return store.read(block);
    }

    @Override
    public void write(int bucket, Batch batch) throws IOException {
      store.write(new BlockId(stage, task, bucket), batch);
    }
  }
}
