package dev.segue.operators.aggregate.group;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.KeyTable;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.step.EventTimeFilter;
import dev.segue.spi.vector.LongBuilder;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Slices;
import dev.segue.spi.vector.StructBuilder;
import dev.segue.spi.vector.ValueCodec;

/**
 * The keys of an aggregate's entries, which are part of the checkpoint format.
 *
 * <p>A group's key is a zero byte, the start and end of its window if it has one, and then its
 * other keys as {@link ValueCodec} writes them. The key of a value that a distinct count has seen
 * is that count's number from one, the group's key with its length, and the value.
 */
public final class GroupKeys {
  public static final String TABLE = "groups";

  /** Where the other keys start in the key of a group with a window. */
  public static final int WINDOW_END = 1 + 2 * Long.BYTES;

  private GroupKeys() {}

  public static void begin(ByteWriter key) {
    key.writeByte(0);
  }

  public static void beginWindow(ByteWriter key, long start, long end) {
    putWindow(key.reserve(WINDOW_END), key.size(), start, end);
    key.resize(key.size() + WINDOW_END);
  }

  /** As {@link #begin}, into the room that some keys have at their starts. */
  public static void beginAll(Slices keys) {
    for (int key = 0; key < keys.count(); key++) {
      keys.data()[keys.starts()[key]] = 0;
    }
  }

  /** As {@link #beginWindow}, into the room that some keys have at their starts. */
  public static void beginWindows(Slices keys, long[] starts, long[] ends) {
    for (int key = 0; key < keys.count(); key++) {
      putWindow(keys.data(), keys.starts()[key], starts[key], ends[key]);
    }
  }

  private static void putWindow(byte[] key, int position, long start, long end) {
    key[position] = 0;
    ByteWriter.putSortable(key, position + 1, start);
    ByteWriter.putSortable(key, position + 1 + Long.BYTES, end);
  }

  /** Writes a value's key up to the value itself. The count's number is from zero. */
  public static void beginValue(ByteWriter key, int count, byte[] group, int start, int length) {
    key.writeVarLong(count + 1L);
    key.writeSized(group, start, length);
  }

  /**
   * Replaces a writer's bytes with a value's key, and returns its group's number.
   *
   * @param value its count's number from zero, its group's number, and the value
   */
  public static int writeValueKey(ByteReader value, KeyTable groups, ByteWriter key) {
    key.resize(0);
    int count = value.readVarInt();
    int group = value.readVarInt();
    beginValue(key, count, groups.data(), groups.start(group), groups.length(group));
    key.write(value.array(), value.position(), value.remaining());
    return group;
  }

  /** Where a group's window starts. It leaves the reader where it is. */
  public static long windowStart(ByteReader key) {
    return ByteReader.sortableAt(key.array(), key.position() + 1);
  }

  /** Where a group's window ends. It leaves the reader where it is. */
  public static long windowEnd(ByteReader key) {
    return ByteReader.sortableAt(key.array(), key.position() + 1 + Long.BYTES);
  }

  public static boolean isGroup(byte[] key, int start) {
    return key[start] == 0;
  }

  /** The expiry that the group with a key was stored with. It leaves the reader where it is. */
  public static long expiryOf(ByteReader key, Grouping grouping) {
    if (!grouping.closes()) {
      return KeyValueStore.NEVER;
    }
    ByteReader in = new ByteReader(key.array(), key.position(), key.remaining());
    StructBuilder keys = new StructBuilder(grouping.keys(), 1);
    read(in, grouping, keys);
    LongVector times = EventTimeFilter.timesOf(keys.buildBatch().column(grouping.closingKey()));
    return expiryAt(times, 0);
  }

  /**
   * The expiry of a group with an event time. If that is null, only the query's finish closes the
   * group.
   */
  public static long expiryAt(LongVector times, int row) {
    return times.isNull(row)
        ? KeyValueStore.FINISH
        : Math.min(KeyValueStore.FINISH, times.values()[row]);
  }

  /** Reads a group's key as a row of the grouping's keys. */
  public static void read(ByteReader key, Grouping grouping, StructBuilder keys) {
    key.skip(1);
    if (grouping.windowKey() != Grouping.NONE) {
      StructBuilder window = (StructBuilder) keys.field(grouping.windowKey());
      ((LongBuilder) window.field(0)).append(key.readSortable());
      ((LongBuilder) window.field(1)).append(key.readSortable());
      window.endRow();
    }
    for (int column = 0; column < grouping.keys().size(); column++) {
      if (column != grouping.windowKey()) {
        ValueCodec.read(key, keys.field(column));
      }
    }
    keys.endRow();
  }
}
