package dev.segue.expressions.accumulator;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.RowKinds;
import dev.segue.spi.vector.Vector;
import java.util.Arrays;

/**
 * A {@link Distinct} for a frame. It follows the group of the latest snapshot: the inner aggregate
 * gets a row when its first copy comes, and loses it when the last one goes. A frame's group is
 * filled only by merging, and only snapshots are finished.
 */
final class RunningDistinct implements Accumulator {
  private static final int NO_GROUP = -1;

  private final Distinct distinct;

  /** It has the same groups. To lose a row, it must retract or be signed. */
  private final Accumulator inner;

  /** Makes the state of one row, in a new group each time, for an aggregate that retracts. */
  private final Accumulator singles;

  private final ByteWriter single = new ByteWriter(16);
  private final RowKinds.Builder kinds = new RowKinds.Builder();
  private int singleCount;
  private int singleCapacity;

  /** How often each member has been merged and not retracted. */
  private int[] copies = new int[16];

  private int followed = NO_GROUP;

  RunningDistinct(Distinct distinct, Accumulator inner, Accumulator singles) {
    this.distinct = distinct;
    this.inner = inner;
    this.singles = singles;
  }

  @Override
  public void grow(int capacity) {
    distinct.grow(capacity);
    inner.grow(capacity);
  }

  @Override
  public void add(Batch arguments, int[] groups) {
    distinct.add(arguments, groups);
  }

  @Override
  public void write(int group, ByteWriter out) {
    distinct.write(group, out);
  }

  @Override
  public void merge(int group, ByteReader in) {
    for (int left = in.readVarInt(); left > 0; left--) {
      int member = distinct.sets().read(group, in);
      if (member >= copies.length) {
        copies = Arrays.copyOf(copies, 2 * member);
      }
      if (copies[member]++ == 0 && group == followed) {
        enter(distinct.rowsOf(member));
      }
    }
  }

  @Override
  public boolean retracts() {
    return true;
  }

  @Override
  public void retract(int group, ByteReader in) {
    for (int left = in.readVarInt(); left > 0; left--) {
      int member = distinct.sets().read(group, in);
      if (--copies[member] == 0 && group == followed) {
        leave(distinct.rowsOf(member));
      }
    }
  }

  /** A group that is no longer followed may not be used again. */
  @Override
  public void snapshot(int group, int into, ByteWriter scratch) {
    if (group != followed) {
      followed = group;
      int[] members =
          Arrays.stream(distinct.sets().members(new int[] {group}, 1).numbers())
              .filter(member -> copies[member] > 0)
              .toArray();
      int[] groups = new int[members.length];
      Arrays.fill(groups, group);
      inner.add(distinct.rowsOf(members), groups);
    }
    inner.snapshot(group, into, scratch);
  }

  @Override
  public Vector finish(int[] groups, int count) {
    return inner.finish(groups, count);
  }

  private void enter(Batch row) {
    if (inner.retracts()) {
      inner.merge(followed, stateOf(row));
    } else {
      inner.add(row, new int[] {followed});
    }
  }

  private void leave(Batch row) {
    if (inner.retracts()) {
      inner.retract(followed, stateOf(row));
    } else {
      kinds.delete();
      inner.add(new Batch(row.columns(), 1, null, kinds.build()), new int[] {followed});
    }
  }

  private ByteReader stateOf(Batch row) {
    if (singleCount == singleCapacity) {
      singleCapacity = 2 * singleCapacity + 16;
      singles.grow(singleCapacity);
    }
    singles.add(row, new int[] {singleCount});
    single.resize(0);
    singles.write(singleCount++, single);
    return single.reader();
  }
}
