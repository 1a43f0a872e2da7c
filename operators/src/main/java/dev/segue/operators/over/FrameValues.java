package dev.segue.operators.over;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A bounded frame's values in order, each with its position. Its summary is their number, and a
 * queue of them. These bytes are part of the checkpoint format.
 */
final class FrameValues {
  private final StoredQueue queue;
  private long count;

  FrameValues(PartitionState state) {
    queue = new StoredQueue(state, 0);
  }

  /** Becomes what {@link #save} wrote, or empty. */
  void restore(@Nullable ByteReader summary) {
    count = summary == null ? 0 : summary.readVarLong();
    queue.restore(summary);
  }

  void save(ByteWriter summary) {
    summary.writeVarLong(count);
    queue.save(summary);
  }

  void add(long position, ByteReader value) {
    queue.add(position, value);
    count++;
  }

  void forEach(Consumer<ByteReader> visitor) {
    queue.forEach(visitor);
  }

  /** Removes the values before a position, and hands each over. */
  void removeBefore(long position, Consumer<ByteReader> removed) {
    for (; queue.startsBefore(position); count--) {
      removed.accept(queue.remove());
    }
  }

  /** Removes the present values, and hands each over with its position. It may be added again. */
  void drain(ObjLongConsumer<ByteReader> removed) {
    for (long left = count; left > 0; left--) {
      long position = queue.firstPosition();
      count--;
      removed.accept(queue.remove(), position);
    }
  }
}
