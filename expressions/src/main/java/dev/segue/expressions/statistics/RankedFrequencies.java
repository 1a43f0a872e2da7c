package dev.segue.expressions.statistics;

import dev.segue.expressions.kernel.SortKey;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.vector.DoubleVector;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.ValueCodec;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.VectorBuilder;
import java.util.Arrays;

/** The frequencies of a percentile, which follow a group's values by their ranks. */
final class RankedFrequencies extends FollowedFrequencies {
  private final Ranking ranking;
  private RankTree ranked = new RankTree();

  RankedFrequencies(
      DataType valueType, boolean descending, DataType resultType, Percentiles percentiles) {
    this(new Ranking(valueType, descending, percentiles), resultType);
  }

  private RankedFrequencies(Ranking ranking, DataType resultType) {
    super(new Frequencies(ranking.valueType, ranking.descending, resultType, ranking), resultType);
    this.ranking = ranking;
  }

  @Override
  void follow(int group, ByteWriter scratch) {
    ranked = new RankTree();
    scratch.resize(0);
    write(group, scratch);
    rank(scratch.reader(), 1);
  }

  @Override
  void changeFollowed(int group, ByteReader in, int sign) {
    rank(new ByteReader(in.array(), in.position(), in.remaining()), sign);
    frequencies.merge(group, in, sign);
  }

  @Override
  void snapshotFollowed(int into) {
    if (ranked.total() != 0) {
      snapshots.put(
          into,
          result ->
              ranking.percentiles.append(
                  ranked.total(), rank -> ranking.valueOf(ranked.withRank(rank)), result));
    }
  }

  private void rank(ByteReader state, int sign) {
    long[] counts = new long[state.readVarInt()];
    VectorBuilder decoded = VectorBuilder.of(ranking.valueType, counts.length);
    for (int i = 0; i < counts.length; i++) {
      state.readVarInt();
      ValueCodec.read(state, decoded);
      counts[i] = state.readVarLong();
    }
    Vector values = decoded.build();
    for (int i = 0; i < counts.length; i++) {
      ranked.add(ranking.keyOf(values, i), sign * counts[i]);
    }
  }

  /** Finds a group's percentiles without sorting all its values. */
  private record Ranking(DataType valueType, boolean descending, Percentiles percentiles)
      implements Frequencies.Summary {
    /** A number whose order is the percentile's. */
    long keyOf(Vector values, int row) {
      long ascending =
          values instanceof LongVector longs
              ? longs.values()[row]
              : SortKey.ordered(Double.doubleToLongBits(((DoubleVector) values).values()[row]));
      return descending ? ~ascending : ascending;
    }

    double valueOf(long key) {
      long ascending = descending ? ~key : key;
      return valueType instanceof IntervalType
          ? (double) ascending
          : Double.longBitsToDouble(SortKey.ordered(ascending));
    }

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
