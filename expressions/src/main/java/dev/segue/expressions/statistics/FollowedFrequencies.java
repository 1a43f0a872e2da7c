package dev.segue.expressions.statistics;

import dev.segue.expressions.accumulator.Accumulator;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.type.DataType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Vector;

/**
 * {@link Frequencies}, with the same bytes, that also keep the group of the latest snapshot in an
 * order of their own. So that group's next snapshot need not go through its values.
 */
abstract class FollowedFrequencies implements Accumulator {
  private static final int NO_GROUP = -1;

  final Frequencies frequencies;
  final Snapshots snapshots;
  private int followed = NO_GROUP;

  FollowedFrequencies(Frequencies frequencies, DataType resultType) {
    this.frequencies = frequencies;
    snapshots = new Snapshots(resultType);
  }

  /** Puts a group's values in order, in place of those of the group before. */
  abstract void follow(int group, ByteWriter scratch);

  /** Adds written state to the followed group, or with a negative sign takes it back. */
  abstract void changeFollowed(int group, ByteReader in, int sign);

  /** Puts the followed group's result, if it has one, among the snapshots. */
  abstract void snapshotFollowed(int into);

  @Override
  public final void grow(int capacity) {
    frequencies.grow(capacity);
  }

  @Override
  public final void add(Batch arguments, int[] groups) {
    followed = NO_GROUP;
    frequencies.add(arguments, groups);
  }

  @Override
  public final void write(int group, ByteWriter out) {
    frequencies.write(group, out);
  }

  @Override
  public final void merge(int group, ByteReader in) {
    change(group, in, 1);
  }

  @Override
  public final boolean retracts() {
    return true;
  }

  @Override
  public final void retract(int group, ByteReader in) {
    change(group, in, -1);
  }

  @Override
  public final void snapshot(int group, int into, ByteWriter scratch) {
    if (group != followed) {
      followed = group;
      follow(group, scratch);
    }
    snapshotFollowed(into);
  }

  @Override
  public final Vector finish(int[] groups, int count) {
    return snapshots.replaceIn(frequencies.finish(groups, count), groups);
  }

  private void change(int group, ByteReader in, int sign) {
    if (group == followed) {
      changeFollowed(group, in, sign);
    } else {
      frequencies.merge(group, in, sign);
    }
  }
}
