package dev.segue.operators.aggregate.slice;

import static java.util.Objects.requireNonNullElseGet;

import dev.segue.operators.aggregate.group.AccumulatorPool;
import dev.segue.operators.aggregate.group.Measures;
import dev.segue.operators.window.WindowSlices;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Goes through one key's windows in order, and combines each from its slices. On average a window
 * takes a few merges, however many slices it has.
 */
final class Sweep {
  /**
   * Suffixes are kept unless a window's accumulators are larger than this, and far larger than a
   * slice's.
   */
  private static final int SMALL_BYTES = 1 << 13;

  private static final int MOST_GROWTH = 8;

  private final WindowSlices slices;
  private final SliceTable table;
  private final AccumulatorPool pool;
  private final boolean grows;
  private final SweepState state;
  private final ByteWriter key = new ByteWriter(32);
  private final int keyLength;

  /** The slices that the batch has handed over or fetched, in order. */
  private final List<Slice> held = new ArrayList<>();

  /** The place of the first of those that has not left. */
  private int firstHeld;

  /** The steps of the distinct counts, in order. */
  private final Queue<Step> steps = new ArrayDeque<>(0);

  /** The first slice that has not entered. */
  private long entering;

  /** The table has no slice that is after this one and has entered. */
  private long lastStored = SweepState.NO_SLICE;

  private static final class Slice {
    private final long number;
    private byte[] accumulators = SweepState.NONE;
    private byte[] suffix = SweepState.NONE;
    private boolean isChanged;

    Slice(long number) {
      this.number = number;
    }
  }

  private record Step(long window, byte[] counts) {}

  /**
   * Takes a key's windows. Their accumulators are in two parts, of which either may have no bytes.
   */
  @FunctionalInterface
  interface Results {
    void accept(long window, ByteReader keys, long[] distinctCounts, byte[] front, byte[] back)
        throws IOException;
  }

  /** A sweep for the key of an entry. */
  Sweep(
      WindowSlices slices,
      SliceTable table,
      Measures measures,
      AccumulatorPool pool,
      ByteReader entryKey) {
    this.slices = slices;
    this.table = table;
    this.pool = pool;
    grows = measures.grows();
    state = new SweepState(measures.distinctCounts().size());
    keyLength = entryKey.remaining() - SliceTable.SUFFIX_BYTES;
    key.write(entryKey.array(), entryKey.position(), keyLength);
    entering = slices.sliceAfter(table.firstOpen() - 1);
  }

  boolean isFor(ByteReader entryKey) {
    return Arrays.equals(
        key.array(),
        0,
        keyLength,
        entryKey.array(),
        entryKey.position(),
        entryKey.position() + entryKey.remaining() - SliceTable.SUFFIX_BYTES);
  }

  /** Takes an entry that is due. They come in the order of their keys. */
  void add(ByteReader entryKey, ByteReader value) {
    long number = SliceTable.numberOf(entryKey);
    switch (SliceTable.Kind.of(entryKey)) {
      case SWEEP -> {
        state.read(value);
        lastStored = state.lastSlice;
      }
      case STEP -> steps.add(new Step(number, value.copyRemaining()));
      case ENTERED -> held.add(read(number, value));
      case PENDING -> addRows(number, value.copyRemaining());
    }
  }

  /** Gives the windows with rows up to one, and stores what later windows need. */
  void run(long lastWindow, Results results) throws IOException {
    ByteReader keys = new ByteReader(Arrays.copyOf(key.array(), keyLength));
    for (long window = withRowsFrom(table.firstOpen());
        window <= lastWindow;
        window = withRowsFrom(window + 1)) {
      takeSteps(window);
      enter(window);
      results.accept(window, keys, state.distinctCounts, state.front, state.back);
      leave(slices.firstSliceOf(window + 1));
    }
    takeSteps(lastWindow);
    store(lastWindow + 1);
  }

  private void addRows(long number, byte[] accumulators) {
    int place = placeOf(number);
    if (!isAt(place, number)) {
      held.add(place, requireNonNullElseGet(fetch(number), () -> new Slice(number)));
    }
    Slice slice = held.get(place);
    slice.accumulators = pool.combine(slice.accumulators, accumulators);
    slice.isChanged = true;
    if (number >= entering) {
      return;
    }
    // These rows were late for the slice's first windows.
    state.lastSlice = Math.max(state.lastSlice, number);
    if (number < state.frontEnd) {
      state.frontEnd = SweepState.NO_SLICE;
    } else if (state.frontEnd != SweepState.NO_SLICE) {
      state.back = pool.combine(state.back, accumulators);
    }
  }

  /** The first window from one on that has a slice, or the greatest number. */
  private long withRowsFrom(long window) {
    if (state.lastSlice >= slices.firstSliceOf(window)) {
      return window;
    }
    return firstHeld == held.size()
        ? Long.MAX_VALUE
        : Math.max(window, slices.firstWindowOf(held.get(firstHeld).number));
  }

  private void takeSteps(long window) {
    while (!steps.isEmpty() && steps.element().window() <= window) {
      state.addCounts(new ByteReader(steps.remove().counts()));
    }
  }

  private void enter(long window) {
    long first = slices.firstSliceOf(window);
    long end = slices.sliceAfter(window);
    boolean hasFront = first <= state.frontEnd;
    for (int place = placeOf(entering);
        place < held.size() && held.get(place).number < end;
        place++) {
      state.lastSlice = held.get(place).number;
      if (hasFront) {
        state.back = pool.combine(state.back, held.get(place).accumulators);
      }
    }
    entering = end;
    if (!hasFront) {
      makeFront(first, end);
    }
  }

  /** Makes all of a window's slices the front. That lasts until the last of them has left. */
  private void makeFront(long first, long end) {
    if (first <= lastStored) {
      fetchFrom(first);
    }
    lastStored = SweepState.NO_SLICE;
    int endPlace = placeOf(end);
    state.back = SweepState.NONE;
    if (grows) {
      List<byte[]> parts =
          held.subList(firstHeld, endPlace).stream().map(slice -> slice.accumulators).toList();
      state.front = pool.combine(parts);
      long usualBytes = parts.stream().mapToLong(part -> part.length).sum() / parts.size();
      if (state.front.length > SMALL_BYTES + MOST_GROWTH * usualBytes) {
        state.frontEnd = SweepState.NO_SLICE;
        return;
      }
    }
    state.front = SweepState.NONE;
    state.frontEnd = end;
    for (int place = endPlace - 1; place >= firstHeld; place--) {
      Slice slice = held.get(place);
      slice.suffix = state.front;
      slice.isChanged = true;
      state.front = pool.combine(slice.accumulators, state.front);
    }
  }

  private void leave(long firstKept) {
    while (firstHeld < held.size() && held.get(firstHeld).number < firstKept) {
      Slice left = held.get(firstHeld++);
      if (left.number < state.frontEnd) {
        state.front = left.suffix;
      }
      left.suffix = SweepState.NONE;
    }
  }

  /** The place of the first held slice that is not before a number. */
  private int placeOf(long number) {
    int low = firstHeld;
    int high = held.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (held.get(middle).number < number) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private boolean isAt(int place, long number) {
    return place < held.size() && held.get(place).number == number;
  }

  /** Holds all the stored slices from one on. */
  private void fetchFrom(long first) {
    List<Slice> fetched = new ArrayList<>();
    for (long number = first; number <= lastStored; number++) {
      Slice slice = isAt(placeOf(number), number) ? null : fetch(number);
      if (slice != null) {
        fetched.add(slice);
      }
    }
    held.addAll(fetched);
    held.subList(firstHeld, held.size()).sort(Comparator.comparingLong(slice -> slice.number));
  }

  private @Nullable Slice fetch(long number) {
    ByteReader stored =
        number > lastStored ? null : table.get(keyOf(SliceTable.Kind.ENTERED, number));
    return stored == null ? null : read(number, stored);
  }

  private static Slice read(long number, ByteReader stored) {
    Slice slice = new Slice(number);
    slice.accumulators = stored.readSized();
    slice.suffix = stored.copyRemaining();
    return slice;
  }

  private void store(long nextWindow) {
    ByteWriter value = new ByteWriter(32);
    for (int place = firstHeld; place < held.size(); place++) {
      Slice slice = held.get(place);
      if (slice.isChanged) {
        value.resize(0);
        value.writeSized(slice.accumulators, 0, slice.accumulators.length);
        value.write(slice.suffix);
        table.put(keyOf(SliceTable.Kind.ENTERED, slice.number), value);
      }
    }
    if (state.lastSlice >= slices.firstSliceOf(nextWindow) || state.hasCounts()) {
      value.resize(0);
      state.write(value);
      table.put(keyOf(SliceTable.Kind.SWEEP, nextWindow), value);
    }
  }

  private ByteReader keyOf(SliceTable.Kind kind, long number) {
    key.resize(keyLength);
    SliceTable.endKey(kind, number, key);
    return key.reader();
  }
}
