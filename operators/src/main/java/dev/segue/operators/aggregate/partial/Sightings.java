package dev.segue.operators.aggregate.partial;

import java.util.Arrays;

/**
 * The pairs of a group and a number that have been seen, each with a mask of the counts that saw
 * it.
 */
final class Sightings {
  private static final long GOLDEN = 0x9e3779b97f4a7c15L;

  /** For each slot, a number and then its group above its mask. A free slot has no mask. */
  private long[] slots = new long[128];

  private int size;

  /** Once sorted: where each group's pairs start, and their numbers and masks. */
  private int[] firstOfGroup = {};

  private long[] numbers = {};
  private int[] masks = {};

  /** The mask is not zero. */
  void add(int group, long number, int mask) {
    int slot = slotOf(group, number);
    long known = slots[slot + 1];
    slots[slot] = number;
    slots[slot + 1] = known | (long) group << Integer.SIZE | Integer.toUnsignedLong(mask);
    if (known == 0 && 4 * ++size > slots.length) {
      grow();
    }
  }

  /** What the pairs take once they are sorted. */
  int bytes() {
    return size * (Long.BYTES + Integer.BYTES);
  }

  /** Gives each pair a position, in the order of the groups. */
  void sortByGroup(int groupCount) {
    int[] next = new int[groupCount + 2];
    for (int slot = 0; slot < slots.length; slot += 2) {
      if (slots[slot + 1] != 0) {
        next[groupAt(slot) + 2]++;
      }
    }
    for (int group = 0; group < groupCount; group++) {
      next[group + 2] += next[group + 1];
    }
    numbers = new long[size];
    masks = new int[size];
    for (int slot = 0; slot < slots.length; slot += 2) {
      if (slots[slot + 1] != 0) {
        int position = next[groupAt(slot) + 1]++;
        numbers[position] = slots[slot];
        masks[position] = (int) slots[slot + 1];
      }
    }
    firstOfGroup = next;
  }

  /** The position of a group's first pair, and so the end of the group before it. */
  int start(int group) {
    return firstOfGroup[group];
  }

  long number(int position) {
    return numbers[position];
  }

  int mask(int position) {
    return masks[position];
  }

  void clear() {
    Arrays.fill(slots, 0);
    size = 0;
  }

  private int groupAt(int slot) {
    return (int) (slots[slot + 1] >>> Integer.SIZE);
  }

  private int slotOf(int group, long number) {
    long hash = (number + group * GOLDEN) * GOLDEN;
    hash = (hash ^ (hash >>> Integer.SIZE)) * GOLDEN;
    int last = slots.length - 2;
    int slot = (int) (hash >>> Integer.SIZE) & last;
    while (slots[slot + 1] != 0 && (slots[slot] != number || groupAt(slot) != group)) {
      slot = (slot + 2) & last;
    }
    return slot;
  }

  private void grow() {
    long[] old = slots;
    slots = new long[2 * old.length];
    for (int from = 0; from < old.length; from += 2) {
      if (old[from + 1] != 0) {
        int slot = slotOf((int) (old[from + 1] >>> Integer.SIZE), old[from]);
        slots[slot] = old[from];
        slots[slot + 1] = old[from + 1];
      }
    }
  }
}
