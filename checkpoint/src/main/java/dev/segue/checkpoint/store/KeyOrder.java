package dev.segue.checkpoint.store;

import dev.segue.spi.bytes.KeySorter;
import dev.segue.spi.bytes.KeyWords;
import dev.segue.spi.state.StateKey;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The entries of a {@link MemoryGroup} in key order, for scans. New entries are sorted into a run
 * when a scan first needs them, and runs of similar length are merged, so there are only a few. A
 * run keeps each key's first word, which decides most comparisons without a visit to the key.
 */
final class KeyOrder {
  static final int NO_ENTRY = -1;

  private final MemoryGroup group;
  private final EntryBytes keys;
  private final List<Run> runs = new ArrayList<>();
  private int sortedEntries;

  KeyOrder(MemoryGroup group, EntryBytes keys) {
    this.keys = keys;
    this.group = group;
  }

  /** Starts a scan at the first key that is not less than one. There is one scan at a time. */
  void seek(StateKey from) {
    if (sortedEntries < group.entryCount()) {
      sortNewEntries();
    }
    long head = KeyWords.head(from.array(), from.start(), from.length());
    for (int index = 0; index < runs.size(); index++) {
      runs.get(index).seek(from, head);
    }
  }

  /** The scan's next living entry. */
  int next() {
    Run least = null;
    for (int index = 0; index < runs.size(); index++) {
      Run run = runs.get(index);
      if (run.hasEntry() && (least == null || run.isBefore(run.position, least, least.position))) {
        least = run;
      }
    }
    return least == null ? NO_ENTRY : least.take();
  }

  private void sortNewEntries() {
    int[] entries = new int[group.entryCount() - sortedEntries];
    int count = 0;
    for (; sortedEntries < group.entryCount(); sortedEntries++) {
      if (group.isAlive(sortedEntries)) {
        entries[count++] = sortedEntries;
      }
    }
    Run run = new Run(entries, KeySorter.sort(keys, entries, count), count);
    while (!runs.isEmpty() && runs.get(runs.size() - 1).size <= 4L * run.size) {
      run = merged(runs.remove(runs.size() - 1), run);
    }
    if (run.size > 0) {
      runs.add(run);
    }
  }

  /** Merges two runs, and leaves out their dead entries. */
  private Run merged(Run left, Run right) {
    left.dropDead();
    int[] entries = new int[left.size + right.size];
    long[] heads = new long[entries.length];
    int inLeft = 0;
    int inRight = 0;
    for (int index = 0; index < entries.length; index++) {
      boolean takesLeft =
          inRight == right.size || (inLeft < left.size && left.isBefore(inLeft, right, inRight));
      entries[index] = takesLeft ? left.entries[inLeft] : right.entries[inRight];
      heads[index] = takesLeft ? left.heads[inLeft++] : right.heads[inRight++];
    }
    return new Run(entries, heads, entries.length);
  }

  private final class Run {
    private final int[] entries;
    private final long[] heads;
    private int size;

    /** For a dead entry, how many after it are known to be dead too. Scans jump over them. */
    private int @Nullable [] deadAfter;

    private int position;

    Run(int[] entries, long[] heads, int size) {
      this.entries = entries;
      this.heads = heads;
      this.size = size;
    }

    boolean isBefore(int index, Run other, int otherIndex) {
      long head = heads[index];
      long otherHead = other.heads[otherIndex];
      return head == otherHead
          ? keys.compare(entries[index], other.entries[otherIndex]) < 0
          : Long.compareUnsigned(head, otherHead) < 0;
    }

    void seek(StateKey from, long head) {
      int low = 0;
      int high = size;
      while (low < high) {
        int middle = (low + high) >>> 1;
        if (heads[middle] == head
            ? keys.compare(entries[middle], from) < 0
            : Long.compareUnsigned(heads[middle], head) < 0) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      moveTo(low);
    }

    boolean hasEntry() {
      return position < size;
    }

    int take() {
      int taken = entries[position];
      moveTo(position + 1);
      return taken;
    }

    /** Prepares it for a merge, after which it is not scanned again. */
    void dropDead() {
      int kept = 0;
      for (int index = 0; index < size; index++) {
        if (group.isAlive(entries[index])) {
          entries[kept] = entries[index];
          heads[kept++] = heads[index];
        }
      }
      size = kept;
    }

    private void moveTo(int first) {
      position = first;
      if (!hasEntry() || group.isAlive(entries[position])) {
        return;
      } else if (deadAfter == null) {
        deadAfter = new int[size];
      }
      while (hasEntry() && !group.isAlive(entries[position])) {
        position += 1 + deadAfter[position];
      }
      deadAfter[first] = position - first - 1;
    }
  }
}
