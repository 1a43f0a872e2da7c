package dev.segue.execution.task;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Ends a run whose heap is so full that it does little but collect garbage. The JVM can go on like
 * that for hours before it throws. Safe for several threads.
 */
public final class HeapGuard {
  private static final long SAMPLE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
  private static final long WINDOW_NANOS = TimeUnit.SECONDS.toNanos(5);
  private static final double FULL_SHARE = 0.7;
  private static final double MOST_PAUSED_SHARE = 0.9;

  /** One long pause is normal in a large heap. */
  private static final int LEAST_PAUSES = 5;

  private final LongSupplier nanoTime;
  private final Supplier<@Nullable Pauses> pausesIfFull;
  private volatile long nextSampleNanos;
  private volatile boolean isExhausted;
  private @Nullable Pauses atWindowStart;
  private long windowStartNanos;

  /** The collectors' pauses since the process started. */
  record Pauses(long count, long nanos) {}

  HeapGuard() {
    this(System::nanoTime, HeapGuard::pausesIfFull);
  }

  HeapGuard(LongSupplier nanoTime, Supplier<@Nullable Pauses> pausesIfFull) {
    this.nanoTime = nanoTime;
    this.pausesIfFull = pausesIfFull;
    nextSampleNanos = nanoTime.getAsLong();
  }

  /** Throws if the heap is exhausted. It is cheap enough to call for each batch of rows. */
  public void check() {
    if (nanoTime.getAsLong() - nextSampleNanos >= 0) {
      sample();
    }
    if (isExhausted) {
      throw new OutOfMemoryError("collecting garbage takes nearly all the time");
    }
  }

  private synchronized void sample() {
    long now = nanoTime.getAsLong();
    nextSampleNanos = now + SAMPLE_NANOS;
    Pauses pauses = pausesIfFull.get();
    if (pauses != null && atWindowStart != null) {
      long elapsed = now - windowStartNanos;
      if (elapsed < WINDOW_NANOS) {
        return;
      }
      if (pauses.nanos() - atWindowStart.nanos() >= MOST_PAUSED_SHARE * elapsed) {
        if (pauses.count() - atWindowStart.count() >= LEAST_PAUSES) {
          isExhausted = true;
        }
        return;
      }
    }
    atWindowStart = pauses;
    windowStartNanos = now;
  }

  /** Null while the heap has room, so that most runs never load the management classes. */
  private static @Nullable Pauses pausesIfFull() {
    Runtime runtime = Runtime.getRuntime();
    if (runtime.totalMemory() - runtime.freeMemory() < FULL_SHARE * runtime.maxMemory()) {
      return null;
    }
    long count = 0;
    long millis = 0;
    for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
      // ZGC and Shenandoah also report their cycles, during which the program runs.
      if (!collector.getName().endsWith("Cycles")) {
        count += collector.getCollectionCount();
        millis += collector.getCollectionTime();
      }
    }
    return new Pauses(count, TimeUnit.MILLISECONDS.toNanos(millis));
  }
}
