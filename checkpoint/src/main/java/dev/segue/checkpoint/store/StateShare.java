package dev.segue.checkpoint.store;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.util.concurrent.TimeUnit;

/** Works out how much of this process's heap is free for state. */
final class StateShare {
  /** A batch's rows need this beside a share of the heap. */
  private static final long BATCH_BYTES = 96 << 20;

  private static final long SAMPLE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private final Runtime runtime = Runtime.getRuntime();
  private final long heap = runtime.maxMemory();
  private final long most = Math.max(heap / 4, heap / 2 - BATCH_BYTES);
  private long nextSampleNanos = System.nanoTime();
  private long lastSurvivingBytes;
  private long share = most;

  /**
   * The share, given what state holds now. It is smaller while static tables or the application
   * fill the heap.
   */
  long bytes(long heldBytes) {
    // A small state would free nothing, so most runs never load the management classes.
    if (heldBytes > heap / 16 && System.nanoTime() - nextSampleNanos >= 0) {
      nextSampleNanos = System.nanoTime() + SAMPLE_NANOS;
      if (share < most || runtime.totalMemory() - runtime.freeMemory() > heap / 2) {
        sample(heldBytes);
      }
    }
    return share;
  }

  private void sample(long heldBytes) {
    for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
      // Of the heap's pools, only that of long-lived objects supports a threshold.
      MemoryUsage surviving =
          pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported()
              ? pool.getCollectionUsage()
              : null;
      if (surviving != null
          && surviving.getMax() > 0
          && surviving.getUsed() != lastSurvivingBytes) {
        lastSurvivingBytes = surviving.getUsed();
        long free = surviving.getMax() - surviving.getMax() / 8 - surviving.getUsed();
        share = Math.max(heap / 8, Math.min(most, heldBytes + free));
      }
    }
  }
}
