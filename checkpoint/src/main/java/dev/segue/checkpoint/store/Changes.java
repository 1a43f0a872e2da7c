package dev.segue.checkpoint.store;

import java.util.BitSet;

/**
 * The entries of a {@link MemoryGroup} that the batch has written: those at the end of its log, and
 * settled ones whose values were overwritten.
 */
final class Changes {
  private int firstAppended;
  private BitSet overwritten = new BitSet(0);
  private long rewrites;

  int firstAppended() {
    return firstAppended;
  }

  /** The first overwritten entry from one on, living or dead; or a negative number. */
  int nextOverwritten(int from) {
    return overwritten.nextSetBit(from);
  }

  /** As {@link GroupStore#rewrites}. */
  long rewrites() {
    return rewrites;
  }

  /** Notes that an entry's key gets another value, there or in a new entry. */
  void replace(int entry) {
    if (entry >= firstAppended || overwritten.get(entry)) {
      rewrites++;
    } else {
      overwritten.set(entry);
    }
  }

  /** Follows a compaction that will keep the entries with these bits, in order. */
  void renumber(long[] alive) {
    BitSet moved = new BitSet(0);
    int kept = 0;
    int passed = 0;
    for (int entry = nextOverwritten(0); entry >= 0; entry = nextOverwritten(entry + 1)) {
      if (EntryBits.isSet(alive, entry)) {
        kept += EntryBits.count(alive, passed, entry);
        passed = entry;
        moved.set(kept);
      }
    }
    firstAppended = kept + EntryBits.count(alive, passed, firstAppended);
    overwritten = moved;
  }

  /** Forgets them, in a log that ends before an entry. */
  void settle(int end) {
    firstAppended = end;
    overwritten.clear();
    rewrites = 0;
  }
}
