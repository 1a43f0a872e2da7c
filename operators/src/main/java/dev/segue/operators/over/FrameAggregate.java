package dev.segue.operators.over;

import dev.segue.expressions.aggregate.Accumulators;
import dev.segue.expressions.aggregate.Aggregation;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.type.DataType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.Vectors;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates over a frame. The frame moves a step at a time: a row, or in a {@code range} frame a
 * group of peers. Subclasses keep the frame's rows as the bytes of their accumulators, so any
 * aggregate works.
 *
 * <p>Its summary is the number of steps so far, and then the subclass's own.
 */
abstract class FrameAggregate implements WindowFunction {
  /** New accumulators are compiled once this many slots have been used. */
  private static final int MOST_SLOTS = 1 << 13;

  private final TrailingFrame frame;
  private final Aggregation aggregation;
  private final ByteWriter written = new ByteWriter(64);
  private final ByteReader view = new ByteReader(written.array());
  private Accumulators accumulators;
  private int usedSlots;
  private int firstInput;
  private int[] resultSlots = {};
  private long steps;

  FrameAggregate(TrailingFrame frame, Aggregation aggregation) {
    this.frame = frame;
    this.aggregation = aggregation;
    accumulators = aggregation.newFrameAccumulators(frame.isBounded());
  }

  /**
   * Moves the frame on, and notes the result for the step's rows.
   *
   * @param position the step's time or number
   * @param start the least position that is still in the frame
   * @param from the place of the step's first row
   */
  abstract void step(long position, long start, int from, int to);

  abstract void restoreFrame(@Nullable ByteReader summary);

  abstract void saveFrame(ByteWriter summary);

  @Override
  public List<DataType> types() {
    return aggregation.resultTypes();
  }

  @Override
  public final String layout() {
    return aggregation.layout();
  }

  @Override
  public final void check(Batch rows) {
    accumulators.check(rows);
  }

  @Override
  public void begin(Partitions partitions) {
    renewIfFull();
    int size = partitions.rows().size();
    firstInput = usedSlots;
    usedSlots += size;
    accumulators.add(partitions.rows(), Vectors.range(firstInput, usedSlots), usedSlots);
    resultSlots = new int[size];
  }

  @Override
  public final void restore(@Nullable ByteReader summary) {
    steps = summary == null ? 0 : summary.readVarLong();
    restoreFrame(summary);
  }

  @Override
  public final void advance(Partitions partitions, int from, int to) {
    for (int first = from, end; first < to; first = end) {
      end = frame.range() ? partitions.peersEnd(first) : first + 1;
      long position = frame.measuresTime() ? partitions.time(first) : steps++;
      step(position, frame.startAt(position), first, end);
    }
  }

  @Override
  public final void save(ByteWriter summary) {
    summary.writeVarLong(steps);
    saveFrame(summary);
  }

  @Override
  public Results end() {
    return places -> {
      int[] slots = new int[places.length];
      Arrays.setAll(slots, index -> resultSlots[places[index]]);
      return accumulators.finish(slots, slots.length, new Batch(List.of(), slots.length));
    };
  }

  @Override
  public final long expiryOf(long lastTime) {
    return frame.expiryOf(lastTime);
  }

  /** A slot's results as one row. No slot may be used after this. */
  final List<Vector> lastResult(int slot) {
    Accumulators filled = accumulators;
    renewIfFull();
    return filled.finish(new int[] {slot}, 1, new Batch(List.of(), 1));
  }

  /** Notes the slot that holds the result for some rows. */
  final void setResult(int from, int to, int slot) {
    Arrays.fill(resultSlots, from, to, slot);
  }

  final boolean isBounded() {
    return frame.isBounded();
  }

  /** An empty slot of the accumulators. */
  final int newSlot() {
    return usedSlots++;
  }

  /** The slot that holds just the row at a place. */
  final int slotOfRow(int place) {
    return firstInput + place;
  }

  /** A slot's state, which is valid until the next call. */
  final ByteReader bytesOf(int slot) {
    written.resize(0);
    accumulators.write(slot, written);
    view.reset(written.array(), 0, written.size());
    return view;
  }

  /** Adds state to a slot, as rows that come after its own. */
  final void merge(int slot, ByteReader state) {
    accumulators.merge(slot, state);
  }

  /** Takes back state that was merged into a slot. */
  final void retract(int slot, ByteReader state) {
    accumulators.retract(slot, state);
  }

  /** A new slot with the result that a slot has now, and no other use. */
  final int snapshotOf(int slot) {
    int snapshot = newSlot();
    accumulators.snapshot(slot, snapshot);
    return snapshot;
  }

  private void renewIfFull() {
    if (usedSlots >= MOST_SLOTS) {
      accumulators = aggregation.newFrameAccumulators(frame.isBounded());
      usedSlots = 0;
    }
  }
}
