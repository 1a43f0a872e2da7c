package dev.segue.operators.aggregate.slice;

import static java.util.Objects.requireNonNull;

import dev.segue.operators.aggregate.group.AccumulatorPool;
import dev.segue.operators.aggregate.group.GroupKeys;
import dev.segue.operators.aggregate.group.Grouping;
import dev.segue.operators.aggregate.group.Measures;
import dev.segue.operators.aggregate.group.Records;
import dev.segue.operators.aggregate.merge.AggregateOperator;
import dev.segue.operators.aggregate.merge.OpenGroups;
import dev.segue.operators.aggregate.merge.StateConversion;
import dev.segue.operators.aggregate.merge.ValueChunks;
import dev.segue.operators.aggregate.partial.DistinctValueReader;
import dev.segue.operators.aggregate.partial.PartialGroupReader;
import dev.segue.operators.window.WindowSlices;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.sink.OutputMode;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.step.Messages;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.step.Watermarks;
import dev.segue.spi.vector.Batch;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Merges partial slices into sliding windows. Under {@code append} the state holds slices, and a
 * window is combined only as it closes. In the other modes a batch gives every window that it
 * changes, so the state holds windows, and each batch adds its own slices to those.
 */
public final class SliceOperator extends AggregateOperator {
  private final WindowSlices slices;
  private final Measures measures;
  private final boolean closes;
  private final boolean appends;
  private final AccumulatorPool pool;
  private final OpenGroups windows;
  private final DistinctSteps distinctSteps;
  private final PartialGroupReader group = new PartialGroupReader();
  private final DistinctValueReader distinctValues;

  /** The entries, stored or new, that this batch's windows need. */
  private final Records due = new Records();

  private final ByteWriter key = new ByteWriter(64);
  private final ByteWriter value = new ByteWriter(64);
  private @Nullable SliceTable table;
  private long lastDue;

  public SliceOperator(
      Grouping grouping, Measures measures, OutputMode mode, @Nullable StateConversion conversion) {
    super(grouping, measures, conversion);
    this.measures = measures;
    slices = requireNonNull(grouping.slices());
    closes = grouping.closes();
    appends = mode == OutputMode.APPEND;
    pool = new AccumulatorPool(measures::newAccumulators);
    windows = new OpenGroups(measures, mode, output, chunks);
    distinctValues = new DistinctValueReader(measures.distinctCounts().size());
    distinctSteps = new DistinctSteps(slices, closes, measures.distinctCounts().size());
  }

  @Override
  public void beginGroup(OperatorContext context) {
    super.beginGroup(context);
    Watermarks watermarks = context.watermarks();
    long firstOpen = slices.lastClosedBy(closes ? watermarks.late() : Watermarks.NO_TIME) + 1;
    lastDue = slices.lastClosedBy(appends ? watermarks.closing() : KeyValueStore.FINISH);
    table = new SliceTable(slices, context.state(SliceTable.NAME), firstOpen);
    if (conversion != null) {
      table.convert(conversion);
    }
    if (appends) {
      table.evict(due);
    } else {
      // An earlier run may have been under `append`.
      table.drain(due);
    }
  }

  @Override
  public void process(int input, Batch rows, OperatorContext context) {
    KeyValueStore seen = context.state(GroupKeys.TABLE);
    Messages messages = new Messages(rows);
    for (int message = 0; message < messages.size(); message++) {
      ByteReader in = messages.bytes(message);
      while (in.hasMore()) {
        group.read(in);
        addSlice(group.key(), group.accumulators(), context);
        for (distinctValues.open(group.key(), in); distinctValues.next(); ) {
          distinctSteps.add(distinctValues.key().reader(), seen, requireNonNull(table).firstOpen());
        }
      }
    }
  }

  @Override
  public void onWatermark(OperatorContext context) throws IOException {
    SliceTable open = requireNonNull(table);
    distinctSteps.flush(open, lastDue, due);
    Sweep.Results results = resultsFor(context);
    ByteReader entryKey = new ByteReader(SweepState.NONE);
    ByteReader entryValue = new ByteReader(SweepState.NONE);
    Sweep sweep = null;
    for (int entry : due.sorted()) {
      due.view(entry, entryKey, entryValue);
      if (sweep == null || !sweep.isFor(entryKey)) {
        if (sweep != null) {
          sweep.run(lastDue, results);
        }
        sweep = new Sweep(slices, open, measures, pool, entryKey);
      }
      boolean isChain =
          SliceTable.Kind.of(entryKey) == SliceTable.Kind.PENDING
              && ValueChunks.isMarked(entryValue);
      sweep.add(
          entryKey, isChain ? new ByteReader(chunks.dissolve(entryValue, context)) : entryValue);
    }
    if (sweep != null) {
      sweep.run(lastDue, results);
    }
    due.clear();
    windows.endKeyGroup(context);
  }

  /** Slices become windows only as those close. */
  @Override
  public void showState(OperatorContext context) throws IOException {
    if (appends) {
      onWatermark(context);
    } else {
      windows.show(context);
    }
  }

  private void addSlice(ByteReader groupKey, ByteReader partial, OperatorContext context) {
    long slice = GroupKeys.windowStart(groupKey);
    key.resize(0);
    key.write(
        groupKey.array(),
        groupKey.position() + GroupKeys.WINDOW_END,
        groupKey.remaining() - GroupKeys.WINDOW_END);
    SliceTable.endKey(SliceTable.Kind.PENDING, slice, key);
    SliceTable open = requireNonNull(table);
    if (open.windowFor(SliceTable.Kind.PENDING, slice) <= lastDue) {
      due.add(key.reader(), partial);
      return;
    }
    ByteReader stored = open.get(key.reader());
    value.resize(0);
    if (stored == null) {
      value.write(partial.array(), partial.position(), partial.remaining());
    } else if (ValueChunks.isMarked(stored) || chunks.isLarge(stored.remaining())) {
      chunks.append(stored);
      chunks.append(partial);
      chunks.finish(value, context);
    } else {
      value.write(pool.combine(stored.copyRemaining(), partial.copyRemaining()));
    }
    open.put(key.reader(), value);
  }

  /** A window that closes goes straight out, unless the state may hold a part of it. */
  private Sweep.Results resultsFor(OperatorContext context) {
    KeyValueStore state = context.state(GroupKeys.TABLE);
    long latestStored = appends ? state.latestExpiry() : KeyValueStore.NEVER;
    return (window, keys, distinctCounts, front, back) -> {
      long end = slices.endOf(window);
      key.resize(0);
      GroupKeys.beginWindow(key, slices.startOf(window), end);
      key.write(keys.array(), keys.position(), keys.remaining());
      if (end > latestStored) {
        output.append(key.reader(), distinctCounts, front, back, context);
        return;
      }
      int id =
          windows.merge(
              key.reader(),
              closes ? end : KeyValueStore.NEVER,
              new ByteReader(pool.combine(front, back)),
              state);
      for (int count = 0; count < distinctCounts.length; count++) {
        windows.count(id, count, distinctCounts[count]);
      }
    };
  }
}
