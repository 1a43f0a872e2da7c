package dev.segue.expressions.statistics;

import dev.segue.expressions.accumulator.Accumulator;
import dev.segue.expressions.accumulator.AggregateFunction;
import dev.segue.expressions.accumulator.AggregateSite;
import dev.segue.expressions.accumulator.GroupSets;
import dev.segue.expressions.kernel.Comparators;
import dev.segue.expressions.kernel.Elements;
import dev.segue.expressions.kernel.ValueOrder;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.VectorBuilder;
import dev.segue.spi.vector.Vectors;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;

/**
 * How often each value occurs in a group. Its bytes are the number of values, then each as {@link
 * GroupSets#write} writes it, and its count.
 */
final class Frequencies implements Accumulator {
  /** Makes a group's result of its values, which are not empty. */
  @FunctionalInterface
  interface Summary {
    /**
     * Appends one result.
     *
     * @param values the distinct values, in order if it {@link #needsOrder}
     * @param counts how often each occurs
     */
    void append(Vector values, long[] counts, VectorBuilder into);

    default boolean needsOrder() {
      return true;
    }
  }

  private final DataType valueType;
  private final boolean descending;
  private final DataType resultType;
  private final Summary summary;
  private final GroupSets sets = new GroupSets();
  private long[] counts = new long[16];

  /** It takes a value, and perhaps how many times it counts. */
  Frequencies(DataType valueType, boolean descending, DataType resultType, Summary summary) {
    this.valueType = valueType;
    this.descending = descending;
    this.resultType = resultType;
    this.summary = summary;
  }

  static Accumulator ofAnything() {
    return new Frequencies(Primitive.VOID, false, Primitive.VOID, Frequencies::appendMode);
  }

  static AggregateFunction.Choice mode(AggregateSite call) {
    boolean descending = call.size() == 0 && orderedValue(call).descending();
    DataType type = call.takes(1, 2).type(0);
    call.takeConstant(1, Primitive.BOOLEAN);
    Comparators.requireOrdered(type);
    return new AggregateFunction.Choice(type, () -> new Mode(type, descending));
  }

  /** Makes the one key of {@code within group} the argument. */
  static Expression.Ordering orderedValue(AggregateSite call) {
    List<Expression.Ordering> order = call.takeOrder();
    if (order.size() != 1) {
      throw call.error("one value must follow, as in `within group (order by x)`");
    }
    call.replaceArguments(List.of(order.get(0).value()));
    return order.get(0);
  }

  static void appendMode(Vector values, long[] counts, VectorBuilder into) {
    int best = 0;
    for (int i = 1; i < counts.length; i++) {
      best = counts[i] > counts[best] ? i : best;
    }
    into.appendFrom(values, best);
  }

  @Override
  public void grow(int capacity) {
    sets.grow(capacity);
  }

  @Override
  public void add(Batch arguments, int[] groups) {
    List<Vector> value = arguments.columns().subList(0, 1);
    LongVector frequencies =
        arguments.columns().size() > 1 ? (LongVector) arguments.column(1) : null;
    for (int row = 0; row < arguments.size(); row++) {
      long frequency =
          frequencies == null ? 1 : frequencies.isNull(row) ? 0 : frequencies.values()[row];
      if (frequency > 0 && !arguments.column(0).isNull(row)) {
        count(sets.add(groups[row], value, row), frequency);
      }
    }
  }

  private void count(int member, long frequency) {
    if (member == counts.length) {
      counts = Arrays.copyOf(counts, 2 * member);
    }
    counts[member] += frequency;
  }

  @Override
  public void write(int group, ByteWriter out) {
    out.writeVarLong(sets.size(group));
    for (int member = sets.first(group); member != GroupSets.NONE; member = sets.next(member)) {
      sets.write(member, out);
      out.writeVarLong(counts[member]);
    }
  }

  @Override
  public void merge(int group, ByteReader in) {
    merge(group, in, 1);
  }

  /** A sign of -1 takes the counts back, and leaves the values. */
  void merge(int group, ByteReader in, int sign) {
    merge(group, in, sign, member -> {});
  }

  /** The same, and it tells each member whose count has changed. */
  void merge(int group, ByteReader in, int sign, IntConsumer changed) {
    for (int left = in.readVarInt(); left > 0; left--) {
      int member = sets.read(group, in);
      count(member, sign * in.readVarLong());
      changed.accept(member);
    }
  }

  /** The numbers of a group's values. */
  int[] membersOf(int group) {
    return sets.members(new int[] {group}, 1).numbers();
  }

  Vector valuesOf(int... members) {
    return sets.decode(members, List.of(valueType)).column(0);
  }

  long countOf(int member) {
    return counts[member];
  }

  @Override
  public Vector finish(int[] groups, int count) {
    VectorBuilder results = VectorBuilder.of(resultType, count);
    ValueOrder order = Comparators.of(valueType);
    for (int i = 0; i < count; i++) {
      int[] members = membersOf(groups[i]);
      if (members.length == 0) {
        results.appendNull();
        continue;
      }
      Vector values = valuesOf(members);
      Elements sorted =
          new Elements(new int[] {0, members.length}, Vectors.range(0, members.length));
      if (summary.needsOrder()) {
        sorted.sort(0, members.length, values, order, descending ? -1 : 1, new int[members.length]);
      }
      summary.append(
          sorted.select(values),
          Arrays.stream(sorted.positions()).mapToLong(place -> counts[members[place]]).toArray(),
          results);
    }
    return results.build();
  }
}
