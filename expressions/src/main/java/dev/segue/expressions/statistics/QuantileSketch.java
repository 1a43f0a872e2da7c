package dev.segue.expressions.statistics;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Estimates the ranks of longs in bounded space, as Karnin, Lang and Liberty (2016) describe. A
 * value at level h stands for 2^h values. A full level passes every other one of its values up.
 *
 * <p>Its bytes are the number of levels; then, unless that is zero, the least and the greatest
 * value, and for each level its size and the steps between its sorted values.
 */
final class QuantileSketch {
  private static final double SHRINKAGE = 2.0 / 3;
  private static final int LEAST_CAPACITY = 8;

  private final long topCapacity;
  private long[][] levels = {};
  private int[] sizes = {};
  private long least = Long.MAX_VALUE;
  private long greatest = Long.MIN_VALUE;

  /** How many more values the levels may take together. */
  private long room;

  /** The levels' values by their weights, once it is {@link #keepRanked}. */
  private @Nullable RankTree ranked;

  QuantileSketch(int accuracy) {
    topCapacity = 2L * accuracy;
  }

  boolean isEmpty() {
    return ranked == null ? levels.length == 0 : ranked.total() == 0;
  }

  void add(long value) {
    least = Math.min(least, value);
    greatest = Math.max(greatest, value);
    append(0, value);
    compact();
  }

  void write(ByteWriter out) {
    out.writeVarLong(levels.length);
    if (!isEmpty()) {
      out.writeZigZag(least);
      out.writeZigZag(greatest);
    }
    for (int level = 0; level < levels.length; level++) {
      Arrays.sort(levels[level], 0, sizes[level]);
      out.writeVarLong(sizes[level]);
      for (int i = 0; i < sizes[level]; i++) {
        out.writeVarLong(levels[level][i] - (i == 0 ? least : levels[level][i - 1]));
      }
    }
  }

  void merge(ByteReader in) {
    int height = in.readVarInt();
    if (height == 0) {
      return;
    }
    long start = in.readZigZag();
    least = Math.min(least, start);
    greatest = Math.max(greatest, in.readZigZag());
    for (int level = 0; level < height; level++) {
      long value = start;
      for (int left = in.readVarInt(); left > 0; left--) {
        value += in.readVarLong();
        append(level, value);
      }
    }
    compact();
  }

  /**
   * Takes back a merged sketch. Neither may have passed values up, and this one may then no longer
   * be written.
   */
  void retract(ByteReader in) {
    RankTree tree = keepRanked();
    QuantileSketch leaving = new QuantileSketch(Integer.MAX_VALUE);
    leaving.merge(in);
    leaving.addTo(tree, -1);
  }

  /** Makes each later quantile cheap, at a small cost for each later value. */
  RankTree keepRanked() {
    if (ranked == null) {
      ranked = new RankTree();
      addTo(ranked, 1);
    }
    return ranked;
  }

  /** The least value that a fraction of all are at or below. */
  long quantile(double fraction) {
    // The extremes may have been dropped from a full level.
    if (ranked != null && (levels.length == 1 || (fraction > 0 && fraction < 1))) {
      return ranked.withRank(Math.max(1, (long) Math.ceil(fraction * ranked.total())));
    }
    if (fraction == 0 || fraction == 1) {
      return fraction == 0 ? least : greatest;
    }
    for (int level = 0; level < levels.length; level++) {
      Arrays.sort(levels[level], 0, sizes[level]);
    }
    long rank = (long) Math.ceil(fraction * rankOf(greatest));
    long low = least;
    long high = greatest;
    while (low < high) {
      long middle = low + ((high - low) >>> 1);
      if (rankOf(middle) >= rank) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  /** About how many values are at or below one. The levels must be sorted. */
  private long rankOf(long value) {
    long rank = 0;
    for (int level = 0; level < levels.length; level++) {
      int low = 0;
      int high = sizes[level];
      while (low < high) {
        int middle = (low + high) >>> 1;
        if (levels[level][middle] <= value) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      rank += (long) low << level;
    }
    return rank;
  }

  private void addTo(RankTree tree, long sign) {
    for (int level = 0; level < levels.length; level++) {
      for (int i = 0; i < sizes[level]; i++) {
        tree.add(levels[level][i], sign << level);
      }
    }
  }

  private void append(int level, long value) {
    if (ranked != null) {
      ranked.add(value, 1L << level);
    }
    while (level >= levels.length) {
      room += capacity(levels.length);
      levels = Arrays.copyOf(levels, levels.length + 1);
      levels[levels.length - 1] = new long[2];
      sizes = Arrays.copyOf(sizes, levels.length);
    }
    if (sizes[level] == levels[level].length) {
      levels[level] = Arrays.copyOf(levels[level], 2 * sizes[level]);
    }
    levels[level][sizes[level]++] = value;
    room--;
  }

  private long capacity(int depth) {
    return Math.max(LEAST_CAPACITY, (long) (topCapacity * StrictMath.pow(SHRINKAGE, depth)));
  }

  private void compact() {
    while (room < 0) {
      int level = 0;
      while (sizes[level] <= capacity(levels.length - 1 - level)) {
        level++;
      }
      long[] values = levels[level];
      int size = sizes[level];
      Arrays.sort(values, 0, size);
      // The coin that picks a half follows from the values, so that a replay agrees.
      int coin =
          (int) ((values[size / 2] + size + sizes[levels.length - 1]) * 0x9e3779b97f4a7c15L >>> 63);
      for (int i = size % 2; ranked != null && i < size; i++) {
        ranked.add(values[i], -1L << level);
      }
      sizes[level] = size % 2;
      room += size - size % 2;
      for (int i = size % 2 + coin; i < size; i += 2) {
        append(level + 1, values[i]);
      }
    }
  }
}
