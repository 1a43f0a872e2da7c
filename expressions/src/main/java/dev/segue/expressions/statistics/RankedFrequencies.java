package dev.segue.expressions.statistics;

import dev.segue.expressions.accumulator.Accumulator;
import dev.segue.expressions.kernel.SortKey;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.DoubleVector;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.ValueCodec;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.VectorBuilder;
import java.util.Arrays;

/**
 * The {@link Frequencies} of a percentile, with the same bytes. The group of the latest snapshot is
 * also kept in order, so its next snapshot need not go through its values.
 */
final class RankedFrequencies implements Accumulator {
  private static final int NO_GROUP = -1;

  private final DataType valueType;
  private final boolean descending;
  private final Percentiles percentiles;
  private final Frequencies frequencies;
  private final Snapshots snapshots;

  private int rankedGroup = NO_GROUP;
  private RankTree ranked = new RankTree();

  RankedFrequencies(
      DataType valueType, boolean descending, DataType resultType, Percentiles percentiles) {
    this.valueType = valueType;
    this.descending = descending;
    snapshots = new Snapshots(resultType);
    this.percentiles = percentiles;
    frequencies = new Frequencies(valueType, descending, resultType, new Selecting());
  }

  @Override
  public void grow(int capacity) {
    frequencies.grow(capacity);
  }

  @Override
  public void add(Batch arguments, int[] groups) {
    rankedGroup = NO_GROUP;
    frequencies.add(arguments, groups);
  }

  @Override
  public void write(int group, ByteWriter out) {
    frequencies.write(group, out);
  }

  @Override
  public void merge(int group, ByteReader in) {
    change(group, in, 1);
  }

  @Override
  public boolean retracts() {
    return true;
  }

  @Override
  public void retract(int group, ByteReader in) {
    change(group, in, -1);
  }

  @Override
  public void snapshot(int group, int into, ByteWriter scratch) {
    if (group != rankedGroup) {
      rankedGroup = group;
      ranked = new RankTree();
      scratch.resize(0);
      write(group, scratch);
      rank(scratch.reader(), 1);
    }
    if (ranked.total() != 0) {
      snapshots.put(
          into,
          result ->
              percentiles.append(ranked.total(), rank -> valueOf(ranked.withRank(rank)), result));
    }
  }

  @Override
  public Vector finish(int[] groups, int count) {
    return snapshots.replaceIn(frequencies.finish(groups, count), groups);
  }

  private void change(int group, ByteReader in, int sign) {
    if (group == rankedGroup) {
      rank(new ByteReader(in.array(), in.position(), in.remaining()), sign);
    }
    frequencies.merge(group, in, sign);
  }

  private void rank(ByteReader state, int sign) {
    long[] counts = new long[state.readVarInt()];
    VectorBuilder decoded = VectorBuilder.of(valueType, counts.length);
    for (int i = 0; i < counts.length; i++) {
      state.readVarInt();
      ValueCodec.read(state, decoded);
      counts[i] = state.readVarLong();
    }
    Vector values = decoded.build();
    for (int i = 0; i < counts.length; i++) {
      ranked.add(keyOf(values, i), sign * counts[i]);
    }
  }

  /** A number whose order is the percentile's. */
  private long keyOf(Vector values, int row) {
    long ascending =
        values instanceof LongVector longs
            ? longs.values()[row]
            : SortKey.ordered(Double.doubleToLongBits(((DoubleVector) values).values()[row]));
    return descending ? ~ascending : ascending;
  }

  private double valueOf(long key) {
    long ascending = descending ? ~key : key;
    return valueType instanceof IntervalType
        ? (double) ascending
        : Double.longBitsToDouble(SortKey.ordered(ascending));
  }

  /** Finds a group's percentiles without sorting all its values. */
  private final class Selecting implements Frequencies.Summary {
    @Override
    public void append(Vector values, long[] counts, VectorBuilder into) {
      long[] keys = new long[counts.length];
      Arrays.setAll(keys, row -> keyOf(values, row));
      Quickselect selection = new Quickselect(keys, counts);
      percentiles.append(
          Arrays.stream(counts).sum(), rank -> valueOf(selection.withRank(rank)), into);
    }

    @Override
    public boolean needsOrder() {
      return false;
    }
  }
}
