package dev.segue.expressions.statistics;

import dev.segue.expressions.kernel.Comparators;
import dev.segue.expressions.kernel.ValueOrder;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.type.DataType;
import dev.segue.spi.vector.Vector;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;

/** The frequencies of {@code mode}, which follow a group's values by their counts. */
final class Mode extends FollowedFrequencies {
  /** A member's value, which is a row of a vector, and its count. */
  private record Candidate(int member, Vector values, int row, long count) {}

  private final NavigableSet<Candidate> bestFirst;
  private Map<Integer, Candidate> byMember = new HashMap<>();

  Mode(DataType type, boolean descending) {
    super(new Frequencies(type, descending, type, Frequencies::appendMode), type);
    ValueOrder order = Comparators.of(type);
    Comparator<Candidate> byValue = (a, b) -> order.compare(a.values, a.row, b.values, b.row);
    bestFirst =
        new TreeSet<>(
            Comparator.<Candidate>comparingLong(candidate -> -candidate.count)
                .thenComparing(descending ? byValue.reversed() : byValue)
                .thenComparingInt(Candidate::member));
  }

  @Override
  void follow(int group, ByteWriter scratch) {
    bestFirst.clear();
    byMember = new HashMap<>();
    int[] members = frequencies.membersOf(group);
    Vector values = frequencies.valuesOf(members);
    for (int row = 0; row < members.length; row++) {
      place(members[row], values, row);
    }
  }

  @Override
  void changeFollowed(int group, ByteReader in, int sign) {
    frequencies.merge(group, in, sign, this::move);
  }

  @Override
  void snapshotFollowed(int into) {
    if (!bestFirst.isEmpty()) {
      Candidate best = bestFirst.first();
      snapshots.put(into, result -> result.appendFrom(best.values, best.row));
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
