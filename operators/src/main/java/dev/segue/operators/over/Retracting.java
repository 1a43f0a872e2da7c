package dev.segue.operators.over;

import dev.segue.expressions.aggregate.Aggregation;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one running aggregate of a bounded frame, and takes back the values that leave it. It
 * serves percentiles, modes, and sums of distinct values.
 *
 * <p>Its summary is that of its {@link FrameValues}.
 */
final class Retracting extends FrameAggregate {
  private final FrameValues values;
  private int running;

  Retracting(TrailingFrame frame, Aggregation aggregation, PartitionState state) {
    super(frame, aggregation);
    values = new FrameValues(state);
  }

  @Override
  void step(long position, long start, int from, int to) {
    values.removeBefore(start, value -> retract(running, value));
    for (int place = from; place < to; place++) {
      ByteReader value = bytesOf(slotOfRow(place));
      values.add(position, value);
      merge(running, value);
    }
    setResult(from, to, snapshotOf(running));
  }

  @Override
  void restoreFrame(@Nullable ByteReader summary) {
    values.restore(summary);
    running = newSlot();
    values.forEach(value -> merge(running, value));
  }

  @Override
  void saveFrame(ByteWriter summary) {
    values.save(summary);
  }

  @Override
  public List<Vector> show() {
    return lastResult(snapshotOf(running));
  }
}
