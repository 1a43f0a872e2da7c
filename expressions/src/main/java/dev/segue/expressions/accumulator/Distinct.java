package dev.segue.expressions.accumulator;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.Vectors;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/**
 * Keeps a group's distinct rows, and runs another aggregate over them at the end. Its bytes are
 * their number, then each as {@link GroupSets#write} writes it.
 */
public final class Distinct implements Accumulator {
  private final List<DataType> types;
  private final Supplier<Accumulator> aggregate;
  private final boolean counts;
  private final GroupSets sets = new GroupSets();

  public Distinct(List<DataType> types, Supplier<Accumulator> aggregate) {
    this.types = types;
    this.aggregate = aggregate;
    counts = aggregate.get() instanceof Count count && count.countsValues();
  }

  /** One that can pass over the bytes of any other. */
  public static Accumulator ofAnything() {
    return new Distinct(List.of(), Count::ofValues);
  }

  @Override
  public void grow(int capacity) {
    sets.grow(capacity);
  }

  @Override
  public void add(Batch arguments, int[] groups) {
    for (int row = 0; row < arguments.size(); row++) {
      if (!counts || !Count.hasNull(arguments.columns(), row)) {
        sets.add(groups[row], arguments.columns(), row);
      }
    }
  }

  @Override
  public void write(int group, ByteWriter out) {
    out.writeVarLong(sets.size(group));
    for (int member = sets.first(group); member != GroupSets.NONE; member = sets.next(member)) {
      sets.write(member, out);
    }
  }

  @Override
  public void merge(int group, ByteReader in) {
    for (int left = in.readVarInt(); left > 0; left--) {
      sets.read(group, in);
    }
  }

  @Override
  public Accumulator forFrame(boolean bounded) {
    Accumulator inner = aggregate.get().forFrame(bounded);
    if (!bounded || inner.retracts()) {
      return new RunningDistinct(this, inner, aggregate.get());
    }
    return inner instanceof LongSum || inner instanceof DoubleSum || inner instanceof DecimalSum
        ? new RunningDistinct(this, inner.signed(), aggregate.get())
        : this;
  }

  GroupSets sets() {
    return sets;
  }

  Batch rowsOf(int... members) {
    return sets.decode(members, types);
  }

  @Override
  public Vector finish(int[] groups, int count) {
    if (counts) {
      long[] sizes = new long[count];
      Arrays.setAll(sizes, i -> sets.size(groups[i]));
      return new LongVector(Primitive.BIGINT, count, sizes, null);
    }
    GroupSets.Members members = sets.members(groups, count);
    Accumulator accumulator = aggregate.get();
    accumulator.grow(count);
    accumulator.add(rowsOf(members.numbers()), members.owners());
    return accumulator.finish(Vectors.range(0, count), count);
  }
}
