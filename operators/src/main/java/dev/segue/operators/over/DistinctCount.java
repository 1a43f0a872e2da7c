package dev.segue.operators.over;

import dev.segue.expressions.aggregate.Aggregation;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Counts a frame's distinct values exactly, at a constant cost a row. A value is the state of the
 * aggregate over its row alone. Each has a part that says how often the frame holds it.
 *
 * <p>Its summary is the count, and a queue of the frame's values if the frame is bounded.
 */
final class DistinctCount extends FrameAggregate {
  private static final int QUEUE_TAG = 0;
  private static final int VALUE_TAG = 1;

  private final PartitionState state;
  private final StoredQueue values;

  /** The state over a row that does not count, since it has a null or fails the filter. */
  private final byte[] noValue;

  private final ByteWriter name = new ByteWriter(64);
  private final ByteWriter part = new ByteWriter(16);
  private long[] results = {};
  private long count;

  DistinctCount(TrailingFrame frame, Aggregation aggregation, PartitionState state) {
    super(frame, aggregation);
    this.state = state;
    values = new StoredQueue(state, QUEUE_TAG);
    ByteWriter empty = new ByteWriter(8);
    aggregation.newAccumulators().write(0, empty);
    noValue = empty.toByteArray();
  }

  @Override
  public void begin(Partitions partitions) {
    super.begin(partitions);
    results = new long[partitions.rows().size()];
  }

  @Override
  void step(long position, long start, int from, int to) {
    while (values.startsBefore(start)) {
      change(values.remove(), -1);
    }
    for (int place = from; place < to; place++) {
      ByteReader value = bytesOf(slotOfRow(place));
      if (!Arrays.equals(
          value.array(),
          value.position(),
          value.position() + value.remaining(),
          noValue,
          0,
          noValue.length)) {
        if (isBounded()) {
          values.add(position, value);
        }
        change(value, 1);
      }
    }
    Arrays.fill(results, from, to, count);
  }

  @Override
  void restoreFrame(@Nullable ByteReader summary) {
    count = summary == null ? 0 : summary.readVarLong();
    values.restore(summary);
  }

  @Override
  void saveFrame(ByteWriter summary) {
    summary.writeVarLong(count);
    values.save(summary);
  }

  @Override
  public Results end() {
    LongVector all = new LongVector(Primitive.BIGINT, results.length, results, null);
    return places -> List.of(all.select(places, places.length));
  }

  @Override
  public List<Vector> show() {
    return List.of(new LongVector(Primitive.BIGINT, 1, new long[] {count}, null));
  }

  private void change(ByteReader value, int by) {
    name.resize(0);
    name.writeByte(VALUE_TAG);
    name.write(value.array(), value.position(), value.remaining());
    ByteReader stored = state.getPart(name);
    long before = stored == null ? 0 : stored.readVarLong();
    if (before + by == 0) {
      state.deletePart(name);
      count--;
    } else if (before == 0 || isBounded()) {
      part.resize(0);
      part.writeVarLong(before + by);
      state.putPart(name, part);
      count += before == 0 ? 1 : 0;
    }
  }
}
