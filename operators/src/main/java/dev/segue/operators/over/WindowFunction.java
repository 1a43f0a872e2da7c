package dev.segue.operators.over;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.type.DataType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Computes some result columns, one partition after another. For each batch of rows it gets {@link
 * #begin}; then {@link #restore}, {@link #advance} and {@link #save} for each partition; and last
 * {@link #end}.
 */
interface WindowFunction {
  /** The results for a batch of rows. */
  @FunctionalInterface
  interface Results {
    /** The columns for the rows at some places. It throws if a result does not fit its type. */
    List<Vector> at(int[] places);
  }

  List<DataType> types();

  /** What decides the bytes that it stores, besides its call. */
  String layout();

  /** Throws if an argument cannot be computed for one of some rows. */
  default void check(Batch rows) {}

  void begin(Partitions partitions);

  /** Takes up a partition from what {@link #save} wrote, or starts a new one. */
  void restore(@Nullable ByteReader summary);

  /** Takes the partition's next rows, by their places. */
  void advance(Partitions partitions, int from, int to);

  void save(ByteWriter summary);

  Results end();

  /**
   * What people are shown of a partition, as one row. It follows {@link #restore}, on a copy of the
   * state.
   */
  List<Vector> show();

  /** The watermark at which a partition may be forgotten, given the time of its last row. */
  default long expiryOf(long lastTime) {
    return KeyValueStore.NEVER;
  }
}
