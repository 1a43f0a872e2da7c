package dev.segue.expressions.statistics;

import dev.segue.expressions.accumulator.Accumulator;
import dev.segue.expressions.kernel.Comparators;
import dev.segue.expressions.kernel.ValueOrder;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.type.DataType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Vector;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;

/**
 * The {@link Frequencies} of {@code mode}, with the same bytes. The values of the latest snapshot's
 * group are also kept by their counts, so its next snapshot need not go through them.
 */
final class Mode implements Accumulator {
  private static final int NO_GROUP = -1;

  /** A member's value, which is a row of a vector, and its count. */
  private record Candidate(int member, Vector values, int row, long count) {}

  private final Frequencies frequencies;
  private final Snapshots snapshots;
  private final NavigableSet<Candidate> bestFirst;
  private Map<Integer, Candidate> byMember = new HashMap<>();
  private int followed = NO_GROUP;

  Mode(DataType type, boolean descending) {
    frequencies = new Frequencies(type, descending, type, Frequencies::appendMode);
    snapshots = new Snapshots(type);
    ValueOrder order = Comparators.of(type);
    Comparator<Candidate> byValue = (a, b) -> order.compare(a.values, a.row, b.values, b.row);
    bestFirst =
        new TreeSet<>(
            Comparator.<Candidate>comparingLong(candidate -> -candidate.count)
                .thenComparing(descending ? byValue.reversed() : byValue)
                .thenComparingInt(Candidate::member));
  }

  @Override
  public void grow(int capacity) {
    frequencies.grow(capacity);
  }

  @Override
  public void add(Batch arguments, int[] groups) {
    followed = NO_GROUP;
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
    if (group != followed) {
      followed = group;
      bestFirst.clear();
      byMember = new HashMap<>();
      int[] members = frequencies.membersOf(group);
      Vector values = frequencies.valuesOf(members);
      for (int row = 0; row < members.length; row++) {
        place(members[row], values, row);
      }
    }
    if (!bestFirst.isEmpty()) {
      Candidate best = bestFirst.first();
      snapshots.put(into, result -> result.appendFrom(best.values, best.row));
    }
  }

  @Override
  public Vector finish(int[] groups, int count) {
    return snapshots.replaceIn(frequencies.finish(groups, count), groups);
  }

  private void change(int group, ByteReader in, int sign) {
    if (group == followed) {
      frequencies.merge(group, in, sign, this::move);
    } else {
      frequencies.merge(group, in, sign);
    }
  }

  private void move(int member) {
    Candidate before = byMember.remove(member);
    if (before == null) {
      place(member, frequencies.valuesOf(member), 0);
    } else {
      bestFirst.remove(before);
      place(member, before.values, before.row);
    }
  }

  private void place(int member, Vector values, int row) {
    Candidate candidate = new Candidate(member, values, row, frequencies.countOf(member));
    if (candidate.count > 0) {
      byMember.put(member, candidate);
      bestFirst.add(candidate);
    }
  }
}
