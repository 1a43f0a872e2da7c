package dev.segue.checkpoint.store;

import java.util.function.LongUnaryOperator;

/**
 * How much heap key groups may hold, and how much they do. All the queries of a process share one.
 * Safe for several threads.
 */
public final class HeapBudget {
  private static final HeapBudget OF_PROCESS = new HeapBudget(new StateShare()::bytes);

  /** Well below what a group's arrays can hold. */
  private static final long LARGEST_GROUP_BYTES = 512 << 20;

  private static final int LEAST_BLOCK_BYTES = 1 << 10;
  private static final int LARGEST_BLOCK_BYTES = 1 << 15;

  /** The heap to allow for each block on disk, of which its index takes about an eighth. */
  private static final int HEAP_A_BLOCK = 192;

  private final LongUnaryOperator limits;
  private Usage total = Usage.NONE;
  private long limit;
  private volatile boolean isShort;

  /**
   * What some key groups hold.
   *
   * @param entryBytes the heap of their entries
   * @param indexBytes the heap that finds their entries on disk
   */
  record Usage(int groups, long entryBytes, long indexBytes, long diskBytes) {
    static final Usage NONE = new Usage(0, 0, 0, 0);

    long heapBytes() {
      return entryBytes + indexBytes;
    }
  }

  /** A budget whose limit is a function of the heap that the groups hold. */
  private HeapBudget(LongUnaryOperator limits) {
    this.limits = limits;
    limit = limits.applyAsLong(0);
  }

  public static HeapBudget ofProcess() {
    return OF_PROCESS;
  }

  /** A budget of its own, with a fixed limit. */
  public static HeapBudget of(long bytes) {
    return new HeapBudget(held -> bytes);
  }

  /** Notes a change in what a group holds. */
  synchronized void replace(Usage before, Usage after) {
    total =
        new Usage(
            total.groups() - before.groups() + after.groups(),
            total.entryBytes() - before.entryBytes() + after.entryBytes(),
            total.indexBytes() - before.indexBytes() + after.indexBytes(),
            total.diskBytes() - before.diskBytes() + after.diskBytes());
    limit = limits.applyAsLong(total.heapBytes());
    isShort = total.heapBytes() > limit;
  }

  synchronized Usage total() {
    return total;
  }

  /**
   * Whether one group's entries must go to disk at once, since there may be no room to double their
   * arrays.
   */
  synchronized boolean isTooLarge(long entryBytes) {
    return entryBytes > Math.min(LARGEST_GROUP_BYTES, limit / (isShort() ? 8 : 4));
  }

  /**
   * Whether a group at rest should move its entries to disk. Small groups stay, as they would free
   * little.
   */
  synchronized boolean wantsEntries(Usage group) {
    return isShort() && 2 * group.entryBytes() * total.groups() >= limit - total.indexBytes();
  }

  /**
   * Whether a group at rest should shrink its filters, since indexes leave too little room for
   * entries.
   */
  synchronized boolean wantsFilters(Usage group) {
    return total.indexBytes() > limit - limit / 4
        && group.indexBytes() * total.groups() >= total.indexBytes();
  }

  /** The size of a new run's blocks. They grow with the state, so that their indexes do not. */
  synchronized int blockBytes() {
    long needed = total.diskBytes() * HEAP_A_BLOCK / Math.max(1, limit);
    return (int) Math.max(LEAST_BLOCK_BYTES, Math.min(LARGEST_BLOCK_BYTES, needed));
  }

  /** Whether the groups hold more than they may. It takes no lock. */
  boolean isShort() {
    return isShort;
  }
}
