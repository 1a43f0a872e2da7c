package dev.segue.operators.over;

import dev.segue.expressions.aggregate.Aggregation;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates a frame with a constant number of merges a row, whatever its length.
 *
 * <p>The frame has an older and a newer part. Each older step holds the aggregate from itself to
 * the end of that part, and the newer steps have one running aggregate. So a result is two merges.
 * When the older part runs out, the newer one takes its place, which costs two merges for each of
 * its steps. Nothing is ever subtracted, so {@code max} works and a sum of doubles does not drift.
 *
 * <p>Its summary is the running aggregate, and then both parts if the frame is bounded.
 */
final class TwoStacks extends FrameAggregate {
  private final StoredQueue older;
  private final StoredQueue newer;
  private long[] positions = new long[16];
  private int running;

  TwoStacks(TrailingFrame frame, Aggregation aggregation, PartitionState state) {
    super(frame, aggregation);
    older = new StoredQueue(state, 0);
    newer = new StoredQueue(state, 1);
  }

  @Override
  void step(long position, long start, int from, int to) {
    int added = slotOfRow(from);
    for (int place = from + 1; place < to; place++) {
      merge(added, bytesOf(slotOfRow(place)));
    }
    if (isBounded()) {
      dropBefore(start);
    }
    ByteReader state = bytesOf(added);
    if (isBounded()) {
      newer.add(position, state);
    }
    merge(running, state);
    setResult(from, to, wholeFrame());
  }

  @Override
  public List<Vector> show() {
    return lastResult(wholeFrame());
  }

  @Override
  void restoreFrame(@Nullable ByteReader summary) {
    running = newSlot();
    if (summary != null) {
      merge(running, summary);
    }
    if (isBounded()) {
      older.restore(summary);
      newer.restore(summary);
    }
  }

  @Override
  void saveFrame(ByteWriter summary) {
    ByteReader state = bytesOf(running);
    summary.write(state.array(), state.position(), state.remaining());
    if (isBounded()) {
      older.save(summary);
      newer.save(summary);
    }
  }

  /** A new slot with the result of both parts. */
  private int wholeFrame() {
    if (older.isEmpty()) {
      return snapshotOf(running);
    }
    int result = newSlot();
    merge(result, older.first());
    merge(result, bytesOf(running));
    return result;
  }

  private void dropBefore(long start) {
    while (older.startsBefore(start)) {
      older.remove();
    }
    if (newer.startsBefore(start)) {
      while (newer.startsBefore(start)) {
        newer.remove();
      }
      flip();
    }
  }

  /** Makes the newer part the older, which is empty. */
  private void flip() {
    running = newSlot();
    int first = running + 1;
    int count = 0;
    for (; !newer.isEmpty(); count++) {
      if (count == positions.length) {
        positions = Arrays.copyOf(positions, 2 * count);
      }
      positions[count] = newer.firstPosition();
      merge(newSlot(), newer.remove());
    }
    for (int step = count - 2; step >= 0; step--) {
      merge(first + step, bytesOf(first + step + 1));
    }
    for (int step = 0; step < count; step++) {
      older.add(positions[step], bytesOf(first + step));
    }
  }
}
