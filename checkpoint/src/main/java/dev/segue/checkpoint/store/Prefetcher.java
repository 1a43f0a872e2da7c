package dev.segue.checkpoint.store;

/** Brings parts of a {@link MemoryGroup} into the processor's cache, by reading them early. */
final class Prefetcher {
  private static final int SLOTS_A_CACHE_LINE = 16;

  /** Stored only so that the compiler keeps the reads. */
  private int sum;

  /** Reads an index in order, which is far quicker than missing the cache once for each probe. */
  void readAll(int[] slots) {
    int read = sum;
    for (int slot = 0; slot < slots.length; slot += SLOTS_A_CACHE_LINE) {
      read += slots[slot];
    }
    sum = read;
  }

  /**
   * Reads what the probes for some hashes will, in a group that has an entry. With no branch
   * between them, these reads miss the cache together, where the probes would wait for one after
   * another.
   */
  void readProbed(int[] slots, EntryBytes data, long[] expiries, int[] hashes, int from, int to) {
    int mask = slots.length - 1;
    int[] entries = new int[to - from];
    for (int index = 0; index < entries.length; index++) {
      entries[index] = Math.max(0, (slots[hashes[from + index] & mask] & mask) - 1);
    }
    int read = sum;
    for (int entry : entries) {
      read += data.valueLength(entry) + (int) expiries[entry];
    }
    for (int entry : entries) {
      int last = Math.max(0, data.start(entry) + data.length(entry) - 1);
      read += data.array(entry)[Math.min(data.start(entry), last)] + data.array(entry)[last];
    }
    sum = read;
  }
}
