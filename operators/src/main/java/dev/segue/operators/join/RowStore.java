package dev.segue.operators.join;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateKey;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.ValueCodec;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Writes one side's rows to its table in the current key group, and reads them back as columns. */
final class RowStore {
  /**
   * The offset of the matched flag in a value, and its byte when it is set: a boolean as {@link
   * ValueCodec} writes it.
   */
  private static final int FLAG = 1;

  private static final byte MATCHED = 2;
  private static final long MOST_LOADED_BYTES = 8 << 20;

  private final RowLayout layout;
  private final StructType schema;
  private final KeyValueStore table;
  private final long batchId;
  private final ByteWriter key = new ByteWriter(64);
  private final ByteWriter value = new ByteWriter(256);
  private final StateKey stateKey = new StateKey();
  private long nextRow;

  /** The entries that were loaded, one after another: each one's key, then its value. */
  private final ByteWriter loaded = new ByteWriter(1024);

  private int[] offsets = new int[129];
  private int count;

  RowStore(RowLayout layout, OperatorContext context) {
    this.layout = layout;
    schema = layout.side().input().schema();
    table = context.state(layout.tableName());
    batchId = context.batchId();
  }

  KeyValueStore table() {
    return table;
  }

  /** Numbers the rows that pass a test, which sets their order among rows of one key and time. */
  void number(JoinRows rows, IntPredicate isKept) {
    for (int row = 0; row < rows.size(); row++) {
      if (isKept.test(row)) {
        rows.number[row] = nextRow++;
      }
    }
  }

  /** Stores the rows that pass a test. They have been numbered. */
  void putAll(JoinRows rows, IntPredicate isKept) {
    BytesVector keys = rows.keys();
    Vector[] columns = layout.values().narrow(rows.batch).columns().toArray(Vector[]::new);
    for (int row = 0; row < rows.size(); row++) {
      if (isKept.test(row)) {
        key.resize(0);
        key.write(keys.data(), keys.start(row), keys.length(row));
        key.writeSortable(rows.time[row]);
        ValueCodec.writeWhole(batchId, key);
        ValueCodec.writeWhole(rows.number[row], key);
        value.resize(0);
        if (layout.tracksMatches()) {
          ValueCodec.writeWhole(rows.matched[row] ? 1 : 0, value);
        }
        for (Vector column : columns) {
          ValueCodec.write(column, row, value);
        }
        table.putNew(key, value, rows.expiry[row]);
      }
    }
  }

  /** Whether a value says that its row has matched. */
  boolean hasMatched(ByteReader stored) {
    return layout.tracksMatches() && stored.array()[stored.position() + FLAG] == MATCHED;
  }

  /** Copies an entry to those that are loaded, and returns whether there is room for more. */
  boolean load(ByteReader storedKey, ByteReader storedValue) {
    if (2 * count + 2 >= offsets.length) {
      offsets = Arrays.copyOf(offsets, 2 * offsets.length);
    }
    loaded.write(storedKey.array(), storedKey.position(), storedKey.remaining());
    offsets[2 * count + 1] = loaded.size();
    loaded.write(storedValue.array(), storedValue.position(), storedValue.remaining());
    offsets[2 * ++count] = loaded.size();
    return !isFull();
  }

  boolean isFull() {
    return count == Batch.ROWS || loaded.size() >= MOST_LOADED_BYTES;
  }

  int loadedRows() {
    return count;
  }

  /** Writes the least key that follows the last loaded entry's. */
  void writeKeyAfterLoaded(ByteWriter out) {
    out.write(
        loaded.array(), offsets[2 * count - 2], offsets[2 * count - 1] - offsets[2 * count - 2]);
    out.writeByte(0);
  }

  /** The loaded rows. Stand-ins take the place of the columns that are not stored. */
  Batch decode() {
    VectorBuilder[] keys =
        buildersOf(layout.keyColumns().stream().map(schema.fields()::get).toList());
    VectorBuilder[] values = buildersOf(layout.values().schema().fields());
    long[] times = new long[count];
    ByteReader in = new ByteReader(loaded.array());
    for (int row = 0; row < count; row++) {
      in.reset(loaded.array(), offsets[2 * row], offsets[2 * row + 1] - offsets[2 * row]);
      for (VectorBuilder part : keys) {
        ValueCodec.read(in, part);
      }
      int start = offsets[2 * row + 1] + (layout.tracksMatches() ? FLAG + 1 : 0);
      in.reset(loaded.array(), timeOffset(row), Long.BYTES);
      times[row] = in.readSortable();
      in.reset(loaded.array(), start, offsets[2 * row + 2] - start);
      for (VectorBuilder column : values) {
        ValueCodec.read(in, column);
      }
    }
    Batch stored = new Batch(Arrays.stream(values).map(VectorBuilder::build).toList(), count);
    List<Vector> columns = new ArrayList<>(layout.values().widen(stored).columns());
    if (layout.timeColumn() >= 0) {
      columns.set(
          layout.timeColumn(),
          new LongVector(schema.type(layout.timeColumn()), count, times, null));
    }
    IntStream.range(0, keys.length)
        .forEach(part -> columns.set(layout.keyColumns().get(part), keys[part].build()));

    return new Batch(columns, count);
  }

  /** Stores that a loaded row has matched, if that is tracked and new. */
  void markMatched(int row, long expiry) {
    int start = offsets[2 * row + 1];
    if (layout.tracksMatches() && loaded.array()[start + FLAG] != MATCHED) {
      value.resize(0);
      value.write(loaded.array(), start, offsets[2 * row + 2] - start);
      value.array()[FLAG] = MATCHED;
      table.put(keyOf(row), value, expiry);
    }
  }

  void delete(int row) {
    table.delete(keyOf(row));
  }

  void clearLoaded() {
    loaded.resize(0);
    count = 0;
  }

  /**
   * Finds a loaded row's time from its key's end, by passing back over its number and its batch.
   */
  private int timeOffset(int row) {
    byte[] bytes = loaded.array();
    int position = offsets[2 * row + 1];
    for (int number = 0; number < 2; number++) {
      position--;
      // Only a number's last byte has its top bit clear, and so has the mark before its first.
      do {
        position--;
      } while (bytes[position] < 0);
    }
    return position - Long.BYTES;
  }

  private StateKey keyOf(int row) {
    return stateKey.wrap(loaded.array(), offsets[2 * row], offsets[2 * row + 1] - offsets[2 * row]);
  }

  private VectorBuilder[] buildersOf(List<Field> columns) {
    return columns.stream()
        .map(column -> VectorBuilder.of(column.type(), count))
        .toArray(VectorBuilder[]::new);
  }
}
