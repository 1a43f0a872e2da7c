package dev.segue.checkpoint.state;

import dev.segue.spi.state.StateKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The entries of a {@link MemoryGroup} in key order, for scans. New entries are sorted into a run
 * when a scan first needs them, and runs of similar length are merged, so there are only a few.
 */
final class SortedRuns {
  static final int NO_ENTRY = -1;

  private final MemoryGroup group;
  private final List<Run> runs = new ArrayList<>();
  private int sortedEntries;

  SortedRuns(MemoryGroup group) {
    this.group = group;
  }

  /** Starts a scan at the first key that is not less than one. There is one scan at a time. */
  void seek(StateKey from) {
    sortNewEntries();
    for (Run run : runs) {
      run.seek(from);
    }
  }

  /** The scan's next living entry. */
  int next() {
    Run least = null;
    for (Run run : runs) {
      if (run.hasEntry() && (least == null || group.compare(run.entry(), least.entry()) < 0)) {
        least = run;
      }
    }
    return least == null ? NO_ENTRY : least.take();
  }

  private void sortNewEntries() {
    if (sortedEntries == group.entryCount()) {
      return;
    }
    int[] entries = sorted(sortedEntries, group.entryCount());
    sortedEntries = group.entryCount();
    while (!runs.isEmpty() && runs.get(runs.size() - 1).entries.length <= 4L * entries.length) {
      entries = merged(runs.remove(runs.size() - 1).entries, entries);
    }
    if (entries.length > 0) {
      runs.add(new Run(entries));
    }
  }

  private int[] sorted(int from, int to) {
    int middle = (from + to) >>> 1;
    return to - from == 1 ? new int[] {from} : merged(sorted(from, middle), sorted(middle, to));
  }

  /** Merges two runs, and leaves out their dead entries. */
  private int[] merged(int[] left, int[] right) {
    int[] all = new int[left.length + right.length];
    int count = 0;
    int inLeft = 0;
    int inRight = 0;
    while (inLeft < left.length || inRight < right.length) {
      boolean takesLeft =
          inRight == right.length
              || (inLeft < left.length && group.compare(left[inLeft], right[inRight]) <= 0);
      int entry = takesLeft ? left[inLeft++] : right[inRight++];
      if (group.isAlive(entry)) {
        all[count++] = entry;
      }
    }
    return count == all.length ? all : Arrays.copyOf(all, count);
  }

  private final class Run {
    private final int[] entries;

    /** For a dead entry, how many after it are known to be dead too. Scans jump over them. */
    private final int[] deadAfter;

    private int position;

    Run(int[] entries) {
      this.entries = entries;
      deadAfter = new int[entries.length];
    }

    void seek(StateKey from) {
      int low = 0;
      int high = entries.length;
      while (low < high) {
        int middle = (low + high) >>> 1;
        if (group.compare(entries[middle], from) < 0) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      moveTo(low);
    }

    boolean hasEntry() {
      return position < entries.length;
    }

    int entry() {
      return entries[position];
    }

    int take() {
      int taken = entry();
      moveTo(position + 1);
      return taken;
    }

    private void moveTo(int first) {
      position = first;
      while (hasEntry() && !group.isAlive(entry())) {
        position += 1 + deadAfter[position];
      }
      if (position > first) {
        deadAfter[first] = position - first - 1;
      }
    }
  }
}
