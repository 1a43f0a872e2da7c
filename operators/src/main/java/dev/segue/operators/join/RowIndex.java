package dev.segue.operators.join;

import dev.segue.operators.ordering.RowOrder;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.KeyHash;
import dev.segue.spi.bytes.KeyTable;
import dev.segue.spi.vector.BytesVector;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.IntPredicate;

/**
 * A batch's new rows by key, and within a key by time. A position is a row's place in that order.
 */
final class RowIndex {
  /** After this many rows in a row that cannot match, the rest are skipped through a tree. */
  private static final int MOST_MISSES = 16;

  private final JoinRows rows;
  private final KeyTable keys;
  private final int[] firstOfKey;
  private final int[] rowAt;
  private final int[] positionOf;
  private final long[] from;
  private final long[] to;

  /**
   * For each node of a binary tree over the positions, the least {@code from} and the greatest
   * {@code to} below it.
   */
  private long[] leastFrom = {};

  private long[] greatestTo = {};

  /** Takes a range of times, both ends included. */
  @FunctionalInterface
  interface RangeConsumer {
    void accept(long from, long to) throws IOException;
  }

  /** Indexes the rows that pass a test. */
  RowIndex(JoinRows rows, IntPredicate isIndexed) {
    this.rows = rows;
    BytesVector encoded = rows.keys();
    keys = new KeyTable(rows.size() / 4);
    int[] ids = new int[rows.size()];
    int[] first = new int[rows.size() + 2];
    for (int row = 0; row < ids.length; row++) {
      int start = encoded.start(row);
      int length = encoded.length(row);
      ids[row] =
          isIndexed.test(row)
              ? keys.add(encoded.data(), start, length, KeyHash.of(encoded.data(), start, length))
              : -1;
      first[ids[row] + 2] += ids[row] < 0 ? 0 : 1;
    }
    for (int key = 0; key < keys.size(); key++) {
      first[key + 2] += first[key + 1];
    }
    rowAt = new int[first[keys.size() + 1]];
    for (int row = 0; row < ids.length; row++) {
      if (ids[row] >= 0) {
        rowAt[first[ids[row] + 1]++] = row;
      }
    }
    firstOfKey = first;
    RowOrder byTime = (row, other) -> Long.compare(rows.time[row], rows.time[other]);
    for (int key = 0; key < keys.size(); key++) {
      byTime.sort(rowAt, first[key], first[key + 1]);
    }
    positionOf = ids;
    from = new long[rowAt.length];
    to = new long[rowAt.length];
    for (int position = 0; position < rowAt.length; position++) {
      positionOf[rowAt[position]] = position;
      from[position] = rows.from[rowAt[position]];
      to[position] = rows.to[rowAt[position]];
    }
  }

  int keyCount() {
    return keys.size();
  }

  /** The number of the key that a row of some keys has, or -1. */
  int find(BytesVector encoded, int row) {
    int start = encoded.start(row);
    int length = encoded.length(row);
    return keys.find(encoded.data(), start, length, KeyHash.of(encoded.data(), start, length));
  }

  void writeKey(int key, ByteWriter out) {
    out.write(keys.data(), keys.start(key), keys.length(key));
  }

  int row(int position) {
    return rowAt[position];
  }

  /** Gives the times that a key's rows can match, as disjoint ranges in order. */
  void forEachRange(int key, RangeConsumer consumer) throws IOException {
    int first = firstOfKey[key];
    int end = firstOfKey[key + 1];
    long least = from[first];
    long greatest = to[first];
    boolean isUnbroken = true;
    for (int position = first + 1; position < end && isUnbroken; position++) {
      isUnbroken = from[position] <= greatest && to[position] >= least;
      least = Math.min(least, from[position]);
      greatest = Math.max(greatest, to[position]);
    }
    if (isUnbroken) {
      consumer.accept(least, greatest);
      return;
    }
    // A union of ranges depends only on their starts and their ends, so each is sorted alone.
    long[] starts = Arrays.copyOfRange(from, first, end);
    long[] ends = Arrays.copyOfRange(to, first, end);
    Arrays.sort(starts);
    Arrays.sort(ends);
    int open = 0;
    for (int range = 0; range < starts.length; range++) {
      if (range + 1 == starts.length || starts[range + 1] > ends[range]) {
        consumer.accept(starts[open], ends[range]);
        open = range + 1;
      }
    }
  }

  /** The position of a key's first row that is not before a time. */
  int start(int key, long time) {
    int low = firstOfKey[key];
    int high = firstOfKey[key + 1];
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (rows.time[rowAt[middle]] < time) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** The position after a key's last row that is not after a time. */
  int end(int key, long time) {
    return time == Long.MAX_VALUE ? firstOfKey[key + 1] : start(key, time + 1);
  }

  /** The first position from one up to another whose row can match a time; or that end. */
  int next(int first, int end, long time) {
    int last = Math.min(end, first + MOST_MISSES);
    for (int position = first; position < last; position++) {
      if (from[position] <= time && time <= to[position]) {
        return position;
      }
    }
    if (last == end) {
      return end;
    } else if (leastFrom.length == 0) {
      buildTree();
    }
    return search(1, 0, leastFrom.length / 2, last, end, time);
  }

  /** Takes a row out of all later searches. */
  void remove(int row) {
    int position = positionOf[row];
    from[position] = Long.MAX_VALUE;
    to[position] = Long.MIN_VALUE;
    if (leastFrom.length > 0) {
      int leaf = leastFrom.length / 2 + position;
      leastFrom[leaf] = Long.MAX_VALUE;
      greatestTo[leaf] = Long.MIN_VALUE;
      for (int node = leaf / 2; node > 0; node /= 2) {
        summarise(node);
      }
    }
  }

  private void buildTree() {
    int leaves = Integer.highestOneBit(2 * rowAt.length - 1);
    leastFrom = new long[2 * leaves];
    greatestTo = new long[2 * leaves];
    Arrays.fill(leastFrom, Long.MAX_VALUE);
    Arrays.fill(greatestTo, Long.MIN_VALUE);
    System.arraycopy(from, 0, leastFrom, leaves, from.length);
    System.arraycopy(to, 0, greatestTo, leaves, to.length);
    for (int node = leaves - 1; node > 0; node--) {
      summarise(node);
    }
  }

  private void summarise(int node) {
    leastFrom[node] = Math.min(leastFrom[2 * node], leastFrom[2 * node + 1]);
    greatestTo[node] = Math.max(greatestTo[2 * node], greatestTo[2 * node + 1]);
  }

  private int search(int node, int low, int high, int first, int end, long time) {
    if (high <= first || low >= end || leastFrom[node] > time || greatestTo[node] < time) {
      return end;
    } else if (high - low == 1) {
      return low;
    }
    int middle = (low + high) >>> 1;
    int found = search(2 * node, low, middle, first, end, time);
    return found < end ? found : search(2 * node + 1, middle, high, first, end, time);
  }
}
