package dev.segue.expressions.accumulator;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.LittleEndian;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.ValueCodec;
import dev.segue.spi.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Estimates the number of distinct values. A group keeps their hashes until those would outgrow
 * HyperLogLog's registers, so small counts are exact. Either form depends only on the set of
 * values.
 *
 * <p>Its bytes are the number of hashes plus one, then each as 8 bytes; or zero, then one byte a
 * register. The hash is part of that format.
 */
final class DistinctSketch implements Accumulator {
  static final int DEFAULT_INDEX_BITS = 12;

  private static final int MOST_INDEX_BITS = 18;
  private static final long[] NO_HASHES = {};

  private final int indexBits;
  private final ByteWriter scratch = new ByteWriter(32);
  private int[] sizes = {};

  /** Sorted. */
  private long[][] hashes = {};

  private byte[] @Nullable [] registers = {};

  DistinctSketch(int indexBits) {
    this.indexBits = indexBits;
  }

  /** The size that reaches a relative standard error. */
  static int indexBitsFor(double error) {
    double bits = Math.ceil(2 * Math.log(1.04 / error) / Math.log(2));
    if (Double.isNaN(bits) || bits > MOST_INDEX_BITS) {
      throw new SegueException(
          "`approx_count_distinct` cannot reach an error of "
              + error
              + ". Give 0.0025 or more, or use `count(distinct ...)`.");
    }
    return (int) Math.max(DEFAULT_INDEX_BITS, bits);
  }

  @Override
  public void grow(int capacity) {
    hashes = Arrays.copyOf(hashes, capacity);
    Arrays.fill(hashes, sizes.length, capacity, NO_HASHES);
    registers = Arrays.copyOf(registers, capacity);
    sizes = Arrays.copyOf(sizes, capacity);
  }

  @Override
  public void add(Batch arguments, int[] groups) {
    Vector column = arguments.column(0);
    for (int row = 0; row < arguments.size(); row++) {
      if (!column.isNull(row)) {
        add(groups[row], hash(column, row));
      }
    }
  }

  private void add(int group, long hash) {
    if (registers[group] != null) {
      record(dense(group), hash);
      return;
    }
    int place = -1 - Arrays.binarySearch(hashes[group], 0, sizes[group], hash);
    if (place < 0) {
      return;
    }
    if (sizes[group] == hashes[group].length) {
      hashes[group] = Arrays.copyOf(hashes[group], 2 * sizes[group] + 1);
    }
    System.arraycopy(hashes[group], place, hashes[group], place + 1, sizes[group]++ - place);
    hashes[group][place] = hash;
    if (sizes[group] * Long.BYTES > 1 << indexBits) {
      dense(group);
    }
  }

  private byte[] dense(int group) {
    byte[] dense = registers[group];
    if (dense == null) {
      dense = new byte[1 << indexBits];
      for (int i = 0; i < sizes[group]; i++) {
        record(dense, hashes[group][i]);
      }
      registers[group] = dense;
      hashes[group] = NO_HASHES;
    }
    return dense;
  }

  private void record(byte[] dense, long hash) {
    int index = (int) (hash >>> (Long.SIZE - indexBits));
    int rank = Long.numberOfLeadingZeros(hash << indexBits | 1L << (indexBits - 1)) + 1;
    dense[index] = (byte) Math.max(dense[index], rank);
  }

  /** Chains SplitMix64's finaliser over the value's key bytes, padded with zeros to whole words. */
  private long hash(Vector column, int row) {
    scratch.resize(0);
    ValueCodec.writeKey(column, row, scratch);
    int length = scratch.size();
    scratch.writeLong(0);
    long hash = length;
    for (int i = 0; i < length; i += Long.BYTES) {
      hash = hash * 0x9e3779b97f4a7c15L + LittleEndian.readLong(scratch.array(), i);
      hash = (hash ^ hash >>> 30) * 0xbf58476d1ce4e5b9L;
      hash = (hash ^ hash >>> 27) * 0x94d049bb133111ebL;
      hash ^= hash >>> 31;
    }
    return hash;
  }

  @Override
  public void write(int group, ByteWriter out) {
    byte[] dense = registers[group];
    if (dense != null) {
      out.writeByte(0);
      out.write(dense);
      return;
    }
    out.writeVarLong(sizes[group] + 1L);
    for (int i = 0; i < sizes[group]; i++) {
      out.writeLong(hashes[group][i]);
    }
  }

  @Override
  public void merge(int group, ByteReader in) {
    int head = in.readVarInt();
    for (int i = 1; i < head; i++) {
      add(group, in.readLong());
    }
    if (head == 0) {
      byte[] dense = dense(group);
      for (int i = 0; i < dense.length; i++) {
        dense[i] = (byte) Math.max(dense[i], in.readByte());
      }
    }
  }

  @Override
  public Vector finish(int[] groups, int count) {
    long[] estimates = new long[count];
    for (int i = 0; i < count; i++) {
      byte[] dense = registers[groups[i]];
      estimates[i] = dense == null ? sizes[groups[i]] : estimate(dense);
    }
    return new LongVector(Primitive.BIGINT, count, estimates, null);
  }

  /** Ertl's improved estimator (2017), which needs no table of corrections. */
  private static long estimate(byte[] dense) {
    int zeros = 0;
    double sum = 0;
    for (byte rank : dense) {
      zeros += rank == 0 ? 1 : 0;
      sum += rank == 0 ? 0 : Math.scalb(1.0, -rank);
    }
    double power = zeros / (double) dense.length;
    double sigma = power;
    for (double weight = 1; power > 0 && power < 1; weight *= 2) {
      power *= power;
      sigma += power * weight;
    }
    return Math.round(
        dense.length / (2 * Math.log(2)) * dense.length / (sum + dense.length * sigma));
  }
}
