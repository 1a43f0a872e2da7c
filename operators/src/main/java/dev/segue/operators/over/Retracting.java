package dev.segue.operators.over;

import dev.segue.expressions.aggregate.Aggregation;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one running aggregate of a bounded frame, and takes back the values that leave it. It
 * serves the exact percentiles.
 *
 * <p>Its summary is the number of values, and a queue of them.
 */
final class Retracting extends FrameAggregate {
  private final StoredQueue values;
  private long count;
  private int running;

  Retracting(TrailingFrame frame, Aggregation aggregation, PartitionState state) {
    super(frame, aggregation);
    values = new StoredQueue(state, 0);
  }

  @Override
  void step(long position, long start, int from, int to) {
    for (; values.startsBefore(start); count--) {
      retract(running, values.remove());
    }
    for (int place = from; place < to; place++, count++) {
      ByteReader value = bytesOf(slotOfRow(place));
      values.add(position, value);
      merge(running, value);
    }
    setResult(from, to, snapshotOf(running));
  }

  @Override
  void restoreFrame(@Nullable ByteReader summary) {
    count = summary == null ? 0 : summary.readVarLong();
    values.restore(summary);
    running = newSlot();
    values.forEach(value -> merge(running, value));
  }

  @Override
  void saveFrame(ByteWriter summary) {
    summary.writeVarLong(count);
    values.save(summary);
  }

  @Override
  public List<Vector> show() {
    return lastResult(snapshotOf(running));
  }
}
