package dev.segue.operators.aggregate.partial;

import java.util.Arrays;

/**
 * Remembers some pairs of a group and a whole number, so that most repeats are found without
 * encoding them.
 */
final class RecentNumbers {
  private static final int SLOT_BITS = 11;
  private static final long GOLDEN = 0x9e3779b97f4a7c15L;

  /** For each slot, a number and then its group plus one. */
  private final long[] slots = new long[2 << SLOT_BITS];

  /** Notes a pair, and returns false if it is known to have come before. */
  boolean add(int group, long number) {
    int slot = 2 * (int) ((number + ((long) group << 20)) * GOLDEN >>> (Long.SIZE - SLOT_BITS));
    boolean isKnown = slots[slot] == number && slots[slot + 1] == group + 1L;
    slots[slot] = number;
    slots[slot + 1] = group + 1L;
    return !isKnown;
  }

  void clear() {
    Arrays.fill(slots, 0);
  }
}
