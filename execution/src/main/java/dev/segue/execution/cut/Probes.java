package dev.segue.execution.cut;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** The keys that one round looks for in the history, as an open-addressed set. */
final class Probes implements Serializable {
  private static final long FREE = 0;

  private final long[] slots;
  private final List<Map<Integer, long[]>> numbers;

  /** The least and greatest value of a column in some of the history's rows. */
  record Bounds(long least, long greatest) implements Serializable {
    static final Bounds EMPTY = new Bounds(Long.MAX_VALUE, Long.MIN_VALUE);
    static final Bounds UNKNOWN = new Bounds(Long.MIN_VALUE, Long.MAX_VALUE);

    Bounds span(Bounds other) {
      return new Bounds(Math.min(least, other.least), Math.max(greatest, other.greatest));
    }

    boolean containsAny(long[] sorted) {
      int found = Arrays.binarySearch(sorted, least);
      int next = found >= 0 ? found : -found - 1;
      return next < sorted.length && sorted[next] <= greatest;
    }
  }

  Probes(List<PartitionSample> samples) {
    int count = samples.stream().mapToInt(sample -> sample.keys().length).sum();
    slots = new long[Integer.highestOneBit(count + 1) * 4];
    for (PartitionSample sample : samples) {
      for (long key : sample.keys()) {
        slots[slotOf(key)] = key;
      }
    }
    numbers =
        samples.stream()
            .filter(sample -> sample.keys().length > 0)
            .map(PartitionSample::numbers)
            .toList();
  }

  /** A number that stands for a key, or -1 if it is not looked for. */
  int indexOf(long key) {
    int slot = slotOf(key);
    return slots[slot] == FREE ? -1 : slot;
  }

  /** False only if no row within some columns' bounds can have one of the keys. */
  boolean mayLieWithin(Map<Integer, Bounds> bounds) {
    return numbers.stream()
        .anyMatch(
            sample ->
                sample.entrySet().stream()
                    .allMatch(
                        column ->
                            bounds
                                .getOrDefault(column.getKey(), Bounds.UNKNOWN)
                                .containsAny(column.getValue())));
  }

  private int slotOf(long key) {
    int mask = slots.length - 1;
    int slot = (int) (key >>> 32) & mask;
    while (slots[slot] != FREE && slots[slot] != key) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }
}
