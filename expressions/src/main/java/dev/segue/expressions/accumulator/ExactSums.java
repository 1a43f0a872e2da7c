package dev.segue.expressions.accumulator;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import java.util.Arrays;

/**
 * Each group's sum of doubles with no rounding, as one of Shewchuk's expansions: a few doubles,
 * from least to greatest, whose bits do not overlap.
 */
final class ExactSums {
  private static final double[] NONE = {};

  private double[][] parts = {};
  private int[] sizes = {};

  void grow(int capacity) {
    parts = Arrays.copyOf(parts, capacity);
    Arrays.fill(parts, sizes.length, capacity, NONE);
    sizes = Arrays.copyOf(sizes, capacity);
  }

  void add(int group, double value) {
    if (sizes[group] == parts[group].length) {
      parts[group] = Arrays.copyOf(parts[group], 2 * sizes[group] + 3);
    }
    double[] own = parts[group];
    double carry = value;
    int size = 0;
    for (int i = 0; i < sizes[group]; i++) {
      double sum = carry + own[i];
      double error = errorOf(carry, own[i], sum);
      if (error != 0) {
        own[size++] = error;
      }
      carry = sum;
    }
    if (carry != 0) {
      own[size++] = carry;
    }
    sizes[group] = size;
  }

  /** The double nearest to a sum, which so does not depend on the order of its values. */
  double rounded(int group) {
    double[] own = parts[group];
    double sum = 0;
    for (int i = sizes[group] - 1; i >= 0; i--) {
      double next = sum + own[i];
      double error = errorOf(sum, own[i], next);
      sum = next;
      if (error != 0) {
        // If that was a tie, the parts below it decide.
        double beyond = sum + 2 * error;
        return i > 0 && (own[i - 1] < 0) == (error < 0) && beyond - sum == 2 * error ? beyond : sum;
      }
    }
    return sum;
  }

  void write(int group, ByteWriter out) {
    out.writeVarLong(sizes[group]);
    for (int i = 0; i < sizes[group]; i++) {
      out.writeDouble(parts[group][i]);
    }
  }

  void merge(int group, ByteReader in) {
    for (int left = in.readVarInt(); left > 0; left--) {
      add(group, in.readDouble());
    }
  }

  /** What rounding took from the sum of two values. */
  private static double errorOf(double a, double b, double sum) {
    return Math.abs(a) >= Math.abs(b) ? b - (sum - a) : a - (sum - b);
  }
}
