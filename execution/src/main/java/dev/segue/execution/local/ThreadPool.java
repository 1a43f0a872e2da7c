package dev.segue.execution.local;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** A pool of the engine's threads. None of them is alive once it is closed. */
final class ThreadPool implements Executor, AutoCloseable {
  private final Set<Thread> started = ConcurrentHashMap.newKeySet();
  private final AtomicInteger numbers = new AtomicInteger();
  private final ExecutorService pool;

  ThreadPool(String name, ClassLoader loader, Function<ThreadFactory, ExecutorService> kind) {
    pool =
        kind.apply(
            work -> {
              Thread thread =
                  EngineThreads.create(name + "-" + numbers.getAndIncrement(), loader, work);
              thread.setDaemon(true);
              started.removeIf(earlier -> earlier.getState() == Thread.State.TERMINATED);
              started.add(thread);
              return thread;
            });
  }

  @Override
  public void execute(Runnable work) {
    pool.execute(work);
  }

  /** Waits for the work under way, and for the threads to end. */
  @Override
  public void close() {
    pool.shutdown();
    started.forEach(EngineThreads::join);
  }
}
