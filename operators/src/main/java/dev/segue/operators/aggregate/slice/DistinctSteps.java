package dev.segue.operators.aggregate.slice;

import dev.segue.operators.aggregate.group.GroupKeys;
import dev.segue.operators.aggregate.group.Records;
import dev.segue.operators.window.WindowSlices;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.KeyTable;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateKey;
import java.util.Arrays;

/**
 * Counts distinct values over sliding windows. A value that comes in a slice is new to a run of
 * windows: those of the slice that hold neither its last sighting before nor its first after. So
 * the count steps up at the start of that run, and down after it.
 *
 * <p>A value has an entry for each window's length of slices in which it came, with the first and
 * the last of those. A sighting between them adds no window.
 */
final class DistinctSteps {
  private final WindowSlices slices;
  private final boolean closes;
  private final int counts;

  /** This batch's steps in one key group, under their keys in the {@link SliceTable}. */
  private final KeyTable steps = new KeyTable(16);

  private long[] heights = {};
  private final ByteWriter key = new ByteWriter(64);
  private final ByteWriter value = new ByteWriter(32);
  private final StateKey stateKey = new StateKey();

  /** The current value: its count's number, the aggregate's other keys, and its own bytes. */
  private int count;

  private final ByteReader keys = new ByteReader(SweepState.NONE);
  private ByteReader bytes = keys;

  DistinctSteps(WindowSlices slices, boolean closes, int counts) {
    this.slices = slices;
    this.closes = closes;
    this.counts = counts;
  }

  /** Takes a value's key, whose group is a slice. */
  void add(ByteReader valueKey, KeyValueStore seen, long firstOpen) {
    count = valueKey.readVarInt() - 1;
    int keysLength = valueKey.readVarInt() - GroupKeys.WINDOW_END;
    valueKey.skip(1);
    long slice = valueKey.readSortable();
    valueKey.skip(Long.BYTES);
    keys.reset(valueKey.array(), valueKey.skip(keysLength), keysLength);
    bytes = valueKey;

    long block = Math.floorDiv(slice, slices.slicesAWindow());
    ByteReader own = seen.get(keyIn(block));
    long first = own == null ? Long.MAX_VALUE : own.readZigZag();
    long last = own == null ? Long.MIN_VALUE : first + own.readVarLong();
    if (first <= slice && slice <= last) {
      return;
    }
    value.resize(0);
    value.writeZigZag(Math.min(first, slice));
    value.writeVarLong(Math.max(last, slice) - Math.min(first, slice));
    seen.put(stateKey, value, closes ? endOf(block) : KeyValueStore.NEVER);

    long from = Math.max(firstOpen, slices.firstWindowOf(slice));
    long to = slices.lastWindowOf(slice) + 1;
    long before = own != null && last < slice ? last : lastIn(block - 1, seen);
    long after = own != null && first > slice ? first : firstIn(block + 1, seen);
    from = before == SweepState.NO_SLICE ? from : Math.max(from, slices.lastWindowOf(before) + 1);
    to = after == SweepState.NO_SLICE ? to : Math.min(to, slices.firstWindowOf(after));
    if (from < to) {
      step(from, 1);
      step(to, -1);
    }
  }

  /** Moves the steps that are due to a list, and the others to the table. */
  void flush(SliceTable table, long lastDue, Records due) {
    for (int id = 0; id < steps.size(); id++) {
      ByteReader stepKey = new ByteReader(steps.data(), steps.start(id), steps.length(id));
      boolean isDue = SliceTable.numberOf(stepKey) <= lastDue;
      ByteReader stored = isDue ? null : table.get(stepKey);
      value.resize(0);
      for (int cell = id * counts; cell < (id + 1) * counts; cell++) {
        value.writeVarLong(heights[cell] + (stored == null ? 0 : stored.readVarLong()));
        heights[cell] = 0;
      }
      if (isDue) {
        due.add(stepKey, value.reader());
      } else {
        table.put(stepKey, value);
      }
    }
    if (steps.size() > 0) {
      steps.clear();
    }
  }

  private long firstIn(long block, KeyValueStore seen) {
    ByteReader found = seen.get(keyIn(block));
    return found == null ? SweepState.NO_SLICE : found.readZigZag();
  }

  private long lastIn(long block, KeyValueStore seen) {
    ByteReader found = seen.get(keyIn(block));
    return found == null ? SweepState.NO_SLICE : found.readZigZag() + found.readVarLong();
  }

  /** The value's key, as if a block were its group's window. */
  private StateKey keyIn(long block) {
    key.resize(0);
    key.writeVarLong(count + 1L);
    key.writeVarLong(GroupKeys.WINDOW_END + keys.remaining());
    GroupKeys.beginWindow(key, block, endOf(block));
    key.write(keys.array(), keys.position(), keys.remaining());
    key.write(bytes.array(), bytes.position(), bytes.remaining());
    return stateKey.wrap(key);
  }

  /** The end of the last window with a slice of a block. */
  private long endOf(long block) {
    return slices.endOf(slices.lastWindowOf((block + 1) * slices.slicesAWindow() - 1));
  }

  private void step(long window, int height) {
    key.resize(0);
    key.write(keys.array(), keys.position(), keys.remaining());
    SliceTable.endKey(SliceTable.Kind.STEP, window, key);
    int id = steps.add(key);
    if ((id + 1) * counts > heights.length) {
      heights = Arrays.copyOf(heights, 2 * (id + 1) * counts);
    }
    heights[id * counts + count] += height;
  }
}
