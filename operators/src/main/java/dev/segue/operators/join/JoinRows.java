package dev.segue.operators.join;

import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BytesVector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Rows of one side of a stream join, with an array for each fact that matching needs. Times are in
 * microseconds.
 */
final class JoinRows {
  final Batch batch;

  /** Each row's own time, or zero if the condition bounds none. */
  final long[] time;

  /** The least and the greatest time of a row that it can match. */
  final long[] from;

  final long[] to;

  /** The watermark at which it is evicted. */
  final long[] expiry;

  /** Whether a null time or bound keeps it from ever matching. */
  final boolean[] excluded;

  final boolean[] matched;

  /** Each new row's number among those that its side keeps in this batch and key group. */
  final long[] number;

  private long @Nullable [] bytes;

  JoinRows(Batch batch, long[] time) {
    this.batch = batch;
    this.time = time;
    from = filled(Long.MIN_VALUE);
    to = filled(Long.MAX_VALUE);
    expiry = filled(KeyValueStore.NEVER);
    excluded = new boolean[batch.size()];
    matched = new boolean[batch.size()];
    number = new long[batch.size()];
  }

  int size() {
    return batch.size();
  }

  /** The new rows' keys. */
  BytesVector keys() {
    return (BytesVector) batch.column(batch.columns().size() - 1);
  }

  /** About how large each row is. */
  long[] bytes() {
    if (bytes == null) {
      bytes = Pairs.bytesOfRows(batch);
    }
    return bytes;
  }

  void exclude(boolean @Nullable [] rows) {
    for (int row = 0; rows != null && row < excluded.length; row++) {
      excluded[row] |= rows[row];
    }
  }

  private long[] filled(long value) {
    long[] values = new long[batch.size()];
    Arrays.fill(values, value);
    return values;
  }
}
