package dev.segue.operators.join;

import dev.segue.operators.ordering.RowOrder;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateKey;
import dev.segue.spi.state.StateTable;
import dev.segue.spi.state.TableView;
import dev.segue.spi.step.EventTimeFilter;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.LongVector;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * Keeps the watermark after a join below the event times of its stored rows, where no constant says
 * how old those can be.
 *
 * <p>A key group has one entry: a staircase of times that rise with their expiries. The first step
 * that has not expired is the least time still held.
 */
final class HeldTimes {
  static final StateTable TABLE =
      new StateTable("held", StructType.EMPTY, StructType.of(new Field("steps", Primitive.BINARY)))
          .shownAs(TableView.INTERNAL);

  /**
   * A longer staircase has neighbouring steps merged, which holds the watermark a little longer
   * than need be.
   */
  private static final int MOST_STEPS = 256;

  private final StateKey key = StateKey.copyOf(new ByteWriter(0));
  private long[] times = new long[64];
  private long[] expiries = new long[64];
  private int size;

  /** Notes some event-time columns of the rows that were stored in the current key group. */
  void addAll(JoinRows rows, List<Integer> columns, IntPredicate isStored) {
    for (int column : columns) {
      LongVector values = EventTimeFilter.timesOf(rows.batch.column(column));
      for (int row = 0; row < rows.size(); row++) {
        if (!values.isNull(row) && isStored.test(row)) {
          add(values.values()[row], rows.expiry[row]);
        }
      }
    }
  }

  /** Ends a key group's batch. */
  void holdWatermark(OperatorContext context) {
    KeyValueStore table = context.state(TABLE.name());
    boolean hasChanged = size > 0;
    ByteReader stored = table.get(key);
    if (stored != null) {
      // Pass over the length with which a binary value starts.
      stored.readVarInt();
      while (stored.hasMore()) {
        add(stored.readLong(), stored.readLong());
      }
    }
    int[] steps = staircase(context.watermarks().closing());
    if (steps.length > 0) {
      context.holdWatermark(times[steps[0]]);
    }
    if (steps.length > 0 && hasChanged) {
      table.put(key, encode(steps), expiries[steps[steps.length - 1]]);
    }
    size = 0;
  }

  private void add(long time, long expiry) {
    if (size == times.length) {
      times = Arrays.copyOf(times, 2 * size);
      expiries = Arrays.copyOf(expiries, 2 * size);
    }
    times[size] = time;
    expiries[size++] = expiry;
  }

  /** The entries that outlive the watermark and all those with earlier times, in order. */
  private int[] staircase(long watermark) {
    RowOrder byTime = (entry, other) -> Long.compare(times[entry], times[other]);
    int[] order = byTime.sorted(size);
    int count = 0;
    for (int entry : order) {
      if (expiries[entry] > (count == 0 ? watermark : expiries[order[count - 1]])) {
        order[count++] = entry;
      }
    }
    return Arrays.copyOf(order, count);
  }

  /**
   * Steps merge on a fixed grid, so that merging them again in later batches delays them no
   * further.
   */
  private ByteWriter encode(int[] steps) {
    long span = expiries[steps[steps.length - 1]] - expiries[steps[0]];
    int gridBits =
        steps.length <= MOST_STEPS
            ? 0
            : Long.SIZE - Long.numberOfLeadingZeros(Long.divideUnsigned(span, MOST_STEPS / 2));
    ByteWriter pairs = new ByteWriter(2 * Long.BYTES * Math.min(MOST_STEPS, steps.length));
    for (int step = 0; step < steps.length; step++) {
      pairs.writeLong(times[steps[step]]);
      while (step + 1 < steps.length
          && expiries[steps[step + 1]] >> gridBits == expiries[steps[step]] >> gridBits) {
        step++;
      }
      pairs.writeLong(expiries[steps[step]]);
    }
    ByteWriter value = new ByteWriter(pairs.size() + 2);
    value.writeVarLong(pairs.size() + 1L);
    value.write(pairs.array(), 0, pairs.size());
    return value;
  }
}
