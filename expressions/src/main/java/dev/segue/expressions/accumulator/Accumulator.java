package dev.segue.expressions.accumulator;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Vector;

/** One aggregate call's state, for every group. */
public interface Accumulator {
  /** Makes room for more groups, which start empty. */
  void grow(int capacity);

  /** Adds the arguments' rows, each to its group. */
  void add(Batch arguments, int[] groups);

  /**
   * Writes a group's state. The bytes are part of the checkpoint format. They start with a
   * variable-length number in its shortest form, which tells them from a list of chunks.
   */
  void write(int group, ByteWriter out);

  /** Adds written state, as rows that came later. */
  void merge(int group, ByteReader in);

  Vector finish(int[] groups, int count);

  /** Gives an empty group the result that another has now. That group may then only be finished. */
  default void snapshot(int group, int into, ByteWriter scratch) {
    scratch.resize(0);
    write(group, scratch);
    merge(into, scratch.reader());
  }

  /**
   * An accumulator with the same bytes for a window's frame, whose snapshots need not go through
   * its values. This one must be unused.
   *
   * @param bounded whether rows leave the frame, so that it should {@link #retract} if it can
   */
  default Accumulator forFrame(boolean bounded) {
    return this;
  }

  /** Whether it can {@link #retract}. */
  default boolean retracts() {
    return false;
  }

  /** Undoes a {@link #merge}. The group may then only be changed, or have snapshots taken. */
  default void retract(int group, ByteReader in) {
    throw new UnsupportedOperationException("this aggregate cannot take state back");
  }

  /**
   * A new accumulator of the same aggregate that subtracts the rows which are deletes. Only counts
   * and sums have one.
   */
  default Accumulator signed() {
    throw new UnsupportedOperationException("this aggregate cannot take rows back");
  }
}
