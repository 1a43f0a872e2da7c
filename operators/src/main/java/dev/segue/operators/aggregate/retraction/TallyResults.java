package dev.segue.operators.aggregate.retraction;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.KeyHash;
import dev.segue.spi.bytes.KeyTable;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateKey;
import dev.segue.spi.vector.LongBuilder;
import dev.segue.spi.vector.StructBuilder;
import dev.segue.spi.vector.ValueCodec;
import dev.segue.spi.vector.VectorBuilder;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The results of the tallies of the groups that a batch touches, by slot. A least or greatest value
 * is the first entry in its tally's order. It is kept with its group, and looked for only when it
 * has been taken back, from its own key on.
 *
 * <p>A distinct count's bytes are the count. The others' are the first entry's key after its group,
 * and its value, each with its length. Both are empty if there is no entry.
 */
public final class TallyResults {
  public static final String TABLE = "values";

  /**
   * A slot's cells: a count, or where its key and value are in {@link #bytes}, and whether they
   * were taken back.
   */
  private static final int CELLS = 4;

  private static final int KEY_LENGTH = 1;
  private static final int VALUE_LENGTH = 2;
  private static final int IS_GONE = 3;

  private final List<RetractableMeasures.Tally> tallies;
  private final ByteWriter bytes = new ByteWriter(256);
  private final ByteWriter entry = new ByteWriter(64);
  private final ByteReader view = new ByteReader(entry.array());
  private final StateKey key = new StateKey();
  private long[] cells = {};

  TallyResults(List<RetractableMeasures.Tally> tallies) {
    this.tallies = tallies;
  }

  /** Starts a group's results from its stored value, if it has one. */
  void restore(int group, @Nullable ByteReader stored) {
    if (cellOf(group + 1, 0) > cells.length) {
      cells = Arrays.copyOf(cells, cellOf(2 * group + 8, 0));
    }
    Arrays.fill(cells, cellOf(group, 0), cellOf(group + 1, 0), 0);
    for (int tally = 0; stored != null && tally < tallies.size(); tally++) {
      if (counts(tally)) {
        cells[cellOf(group, tally)] = stored.readVarLong();
      } else {
        int keyLength = stored.readVarInt();
        int keyStart = stored.skip(keyLength);
        int length = stored.readVarInt();
        view.reset(stored.array(), stored.skip(length), length);
        setFirst(cellOf(group, tally), stored.array(), keyStart, keyLength, view);
      }
    }
  }

  /** Applies a value's message, whose key has been read. */
  void apply(ByteReader message, int start, int length, KeyTable groups, KeyValueStore state) {
    byte[] data = message.array();
    view.reset(data, start, length);
    int tally = view.readVarInt() - 1;
    int groupLength = view.readVarInt();
    int groupStart = view.skip(groupLength);
    int cell =
        cellOf(
            groups.find(data, groupStart, groupLength, KeyHash.of(data, groupStart, groupLength)),
            tally);
    int orderStart = view.position();
    int orderLength = view.remaining();
    ByteReader stored = state.get(key.wrap(data, start, length));
    long before = stored == null ? 0 : stored.readZigZag();
    long after = before + message.readZigZag();
    int valueLength = message.readVarInt();
    view.reset(data, message.skip(valueLength), valueLength);
    if (after == 0) {
      state.delete(key);
    } else {
      entry.resize(0);
      entry.writeZigZag(after);
      entry.write(data, view.position(), valueLength);
      state.put(key, entry, KeyValueStore.NEVER);
    }
    if (counts(tally)) {
      cells[cell] += Boolean.compare(after != 0, before != 0);
      return;
    }
    int first = (int) cells[cell];
    int firstEnd = first + (int) cells[cell + KEY_LENGTH];
    int order =
        first == firstEnd
            ? -1
            : Arrays.compareUnsigned(
                data, orderStart, orderStart + orderLength, bytes.array(), first, firstEnd);
    if (order < 0 && after != 0) {
      setFirst(cell, data, orderStart, orderLength, view);
    } else if (order == 0) {
      cells[cell + IS_GONE] = after == 0 ? 1 : 0;
    }
  }

  /** Writes a group's results, once all its messages have been applied. */
  void write(int group, KeyTable groups, KeyValueStore state, ByteWriter out) {
    for (int tally = 0; tally < tallies.size(); tally++) {
      int cell = cellOf(group, tally);
      if (counts(tally)) {
        out.writeVarLong(cells[cell]);
        continue;
      }
      if (cells[cell + IS_GONE] != 0) {
        entry.resize(0);
        entry.writeVarLong(tally + 1L);
        entry.writeSized(groups.data(), groups.start(group), groups.length(group));
        findNext(cell, state);
      }
      int keyLength = (int) cells[cell + KEY_LENGTH];
      out.writeSized(bytes.array(), (int) cells[cell], keyLength);
      out.writeSized(
          bytes.array(), (int) cells[cell] + keyLength, (int) cells[cell + VALUE_LENGTH]);
    }
  }

  /** Forgets every group. */
  void clear() {
    bytes.resize(0);
  }

  /** Reads what {@link #write} wrote into some fields of a row. */
  void read(ByteReader in, StructBuilder row, int firstField) {
    for (int tally = 0; tally < tallies.size(); tally++) {
      VectorBuilder field = row.field(firstField + tally);
      if (counts(tally)) {
        ((LongBuilder) field).append(in.readVarLong());
        continue;
      }
      in.skip(in.readVarInt());
      if (in.readVarInt() == 0) {
        field.appendNull();
      } else {
        ValueCodec.read(in, field);
      }
    }
  }

  /** Replaces a first entry that is gone. The prefix of its key has been written. */
  private void findNext(int cell, KeyValueStore state) {
    int prefix = entry.size();
    entry.write(bytes.array(), (int) cells[cell], (int) cells[cell + KEY_LENGTH]);
    Arrays.fill(cells, cell, cell + CELLS, 0);
    state.scan(
        key.wrap(entry),
        prefix,
        (found, value) -> {
          value.readZigZag();
          setFirst(
              cell, found.array(), found.position() + prefix, found.remaining() - prefix, value);
          return false;
        });
  }

  private void setFirst(int cell, byte[] keys, int keyStart, int keyLength, ByteReader value) {
    cells[cell] = bytes.size();
    cells[cell + KEY_LENGTH] = keyLength;
    cells[cell + VALUE_LENGTH] = value.remaining();
    cells[cell + IS_GONE] = 0;
    bytes.write(keys, keyStart, keyLength);
    bytes.write(value.array(), value.position(), value.remaining());
  }

  private boolean counts(int tally) {
    return tallies.get(tally).result() == RetractableMeasures.Result.COUNT;
  }

  private int cellOf(int group, int tally) {
    return CELLS * (group * tallies.size() + tally);
  }
}
