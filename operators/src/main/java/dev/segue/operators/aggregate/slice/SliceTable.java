package dev.segue.operators.aggregate.slice;

import dev.segue.operators.aggregate.group.Records;
import dev.segue.operators.aggregate.merge.StateConversion;
import dev.segue.operators.window.WindowSlices;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.LittleEndian;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateKey;
import dev.segue.spi.state.TableView;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One key group's entries for the windows that are still open. An entry's key is the aggregate's
 * other keys, a kind and a number. It expires when a closing window needs it, so eviction hands
 * over all that a batch has to work on.
 */
public final class SliceTable {
  public static final String NAME = "slices";
  public static final TableView VIEW =
      TableView.of(
          TableView.Form.OUTPUT,
          "part of a sliding window is kept",
          "parts of sliding windows are kept",
          "is needed");

  /** The bytes of a key after the aggregate's own. */
  static final int SUFFIX_BYTES = 1 + Long.BYTES;

  private final WindowSlices slices;
  private final KeyValueStore store;
  private final long firstOpen;
  private final StateKey stateKey = new StateKey();

  /** What an entry holds. The order is part of the checkpoint format. */
  enum Kind {
    /** The key's {@link SweepState}. */
    SWEEP,
    /** By how much each distinct count differs between a window and the one before it. */
    STEP,
    /**
     * A slice that has been in a closed window: its accumulators with their length, and its suffix.
     */
    ENTERED,
    /** The accumulators of a slice's rows that have not. */
    PENDING;

    private static final List<Kind> ALL = List.of(values());

    static Kind of(ByteReader key) {
      return ALL.get(key.array()[key.position() + key.remaining() - SUFFIX_BYTES]);
    }
  }

  SliceTable(WindowSlices slices, KeyValueStore store, long firstOpen) {
    this.slices = slices;
    this.store = store;
    this.firstOpen = firstOpen;
  }

  /** Ends a key of which the aggregate's own keys have been written. */
  static void endKey(Kind kind, long number, ByteWriter key) {
    key.writeByte(kind.ordinal());
    key.writeSortable(number);
  }

  static long numberOf(ByteReader key) {
    return Long.reverseBytes(
            LittleEndian.readLong(key.array(), key.position() + key.remaining() - Long.BYTES))
        ^ Long.MIN_VALUE;
  }

  /** The first window that earlier batches left open. */
  long firstOpen() {
    return firstOpen;
  }

  /** The window whose closing needs an entry. */
  long windowFor(Kind kind, long number) {
    return switch (kind) {
      case SWEEP, STEP -> number;
      case ENTERED -> slices.lastWindowOf(number);
      case PENDING -> Math.max(firstOpen, slices.firstWindowOf(number));
    };
  }

  @Nullable ByteReader get(ByteReader key) {
    return store.get(stateKey.wrap(key));
  }

  void put(ByteReader key, ByteWriter value) {
    store.put(stateKey.wrap(key), value, slices.endOf(windowFor(Kind.of(key), numberOf(key))));
  }

  /** Takes out the entries that the batch's watermark needs. */
  void evict(Records into) {
    store.evict(into::add);
  }

  /** Takes out every entry. */
  void drain(Records into) {
    store.forEach(into::add);
    into.forEach((key, value) -> store.delete(stateKey.wrap(key)));
  }

  /** Rewrites the entries for other aggregates. What was combined ahead is dropped. */
  void convert(StateConversion conversion) {

    ByteWriter converted = new ByteWriter(64);
    ByteWriter accumulators = new ByteWriter(64);
    Records.of(store)
        .forEach(
            (key, value) -> {
              converted.resize(0);
              switch (Kind.of(key)) {
                case SWEEP -> {
                  conversion.convertCounts(value, converted);
                  SweepState.writeUncombined(value, converted);
                }
                case STEP -> conversion.convertCounts(value, converted);
                case ENTERED -> {
                  accumulators.resize(0);
                  conversion.convertAccumulators(new ByteReader(value.readSized()), accumulators);
                  converted.writeSized(accumulators.array(), 0, accumulators.size());
                }
                case PENDING -> conversion.convertAccumulators(value, converted);
              }
              put(key, converted);
            });
  }
}
