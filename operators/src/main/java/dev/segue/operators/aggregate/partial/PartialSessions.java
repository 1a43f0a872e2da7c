package dev.segue.operators.aggregate.partial;

import dev.segue.operators.aggregate.group.GroupKeys;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.KeyHash;
import dev.segue.spi.bytes.KeyTable;
import java.util.Arrays;

/**
 * Joins a task's rows into sessions before the exchange. A row joins the latest of its key's groups
 * if their windows touch.
 */
final class PartialSessions {
  private final KeyTable keys = new KeyTable(64);
  private int[] latestGroups = new int[64];
  private long[] starts = new long[64];
  private long[] ends = new long[64];
  private int groupCount;
  private int key;

  /**
   * Widens a group by a row's window, and returns it. If none touches, it returns -1, and {@link
   * #open} must follow.
   *
   * @param from where the key of the row's own group starts
   */
  int extend(byte[] groupKeys, int from, int to, long start, long end) {
    int first = from + GroupKeys.WINDOW_END;
    int unseen = keys.size();
    key = keys.add(groupKeys, first, to - first, KeyHash.of(groupKeys, first, to - first));
    if (key == unseen) {
      return -1;
    }
    int group = latestGroups[key];
    if (start > ends[group] || end < starts[group]) {
      return -1;
    }
    starts[group] = Math.min(starts[group], start);
    ends[group] = Math.max(ends[group], end);
    return group;
  }

  /** Makes the group of a row's own window the latest of its key, and returns it. */
  int open(int group, long start, long end) {
    if (key == latestGroups.length) {
      latestGroups = Arrays.copyOf(latestGroups, 2 * key);
    }
    latestGroups[key] = group;
    if (group == groupCount) {
      if (group == starts.length) {
        starts = Arrays.copyOf(starts, 2 * group);
        ends = Arrays.copyOf(ends, 2 * group);
      }
      starts[group] = start;
      ends[groupCount++] = end;
    }
    return group;
  }

  /** Begins a group's key with the window that it has grown to. */
  void writeWindow(int group, ByteWriter out) {
    GroupKeys.beginWindow(out, starts[group], ends[group]);
  }

  void clear() {
    keys.clear();
    groupCount = 0;
  }
}
