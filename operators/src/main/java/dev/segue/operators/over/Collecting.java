package dev.segue.operators.over;

import dev.segue.expressions.aggregate.Aggregation;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.KeyHash;
import dev.segue.spi.bytes.KeyTable;
import dev.segue.spi.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Merges all of a bounded frame's values for each result. It serves the aggregates that keep their
 * values, such as {@code collect_list}, whose results are as large as the frame. For a set it keeps
 * only the last row with each value.
 *
 * <p>Its summary is that of its {@link FrameValues}.
 */
final class Collecting extends FrameAggregate {
  private final boolean isSet;
  private final FrameValues values;
  private final ByteReader view = new ByteReader(new byte[0]);

  Collecting(TrailingFrame frame, Aggregation aggregation, boolean isSet, PartitionState state) {
    super(frame, aggregation);
    this.isSet = isSet;
    values = new FrameValues(state);
  }

  @Override
  void step(long position, long start, int from, int to) {
    KeyTable added = new KeyTable(0);
    for (int place = from; isSet && place < to; place++) {
      ByteReader value = bytesOf(slotOfRow(place));
      added.add(value.array(), value.position(), value.remaining(), hashOf(value));
    }
    int result = newSlot();
    // Each value that stays goes round to the back of the queue.
    values.drain(
        (value, at) -> {
          if (at >= start
              && !(isSet
                  && added.find(value.array(), value.position(), value.remaining(), hashOf(value))
                      >= 0)) {
            append(at, value, result);
          }
        });
    for (int id = 0; id < added.size(); id++) {
      view.reset(added.data(), added.start(id), added.length(id));
      append(position, view, result);
    }
    for (int place = from; !isSet && place < to; place++) {
      append(position, bytesOf(slotOfRow(place)), result);
    }
    setResult(from, to, result);
  }

  @Override
  void restoreFrame(@Nullable ByteReader summary) {
    values.restore(summary);
  }

  @Override
  void saveFrame(ByteWriter summary) {
    values.save(summary);
  }

  @Override
  public List<Vector> show() {
    int result = newSlot();
    values.forEach(value -> merge(result, value));
    return lastResult(result);
  }

  private void append(long position, ByteReader value, int result) {
    values.add(position, value);
    merge(result, value);
  }

  private static int hashOf(ByteReader value) {
    return KeyHash.of(value.array(), value.position(), value.remaining());
  }
}
