package dev.segue.spi.state;

import static java.util.Objects.requireNonNull;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The event-time timers of one key group. A timer is an entry whose key is its owner's key and its
 * time, and which expires at that time, so timers that are not due cost a batch nothing.
 */
public final class Timers {
  private static final ByteWriter NO_VALUE = new ByteWriter(0);

  private final KeyValueStore store;
  private final long watermark;
  private final ByteWriter entry = new ByteWriter(64);
  private final StateKey entryKey = new StateKey();

  /** The timers that the watermark has reached, and that have not fired. */
  private final NavigableSet<Timer> due =
      new TreeSet<>(
          Comparator.comparingLong(Timer::time).thenComparing(Timer::key, Arrays::compareUnsigned));

  /** The times of those, by their owner's key. */
  private final Map<ByteBuffer, NavigableSet<Long>> dueByKey = new HashMap<>();

  /** A key's timer, in microseconds. */
  public record Timer(byte[] key, long time) {}

  /** Opens a group's timers for one batch. The table is one from {@link #table}. */
  public Timers(KeyValueStore store, long watermark) {
    this.store = store;
    this.watermark = watermark;
    store.evict((key, value) -> addDue(read(key)));
  }

  /** A table for the timers of keys with these columns. */
  public static StateTable table(String name, StructType key) {
    return new StateTable(
        name,
        key.plus(List.of(new Field("_timer", Primitive.TIMESTAMP))),
        StructType.EMPTY,
        List.of(key.size()),
        TableView.of(TableView.Form.ENTRIES, "timer is set", "timers are set", "fires")
            .renaming("_timer", "timer"));
  }

  /** Sets a timer. Setting the same one twice sets one. */
  public void set(StateKey key, long time) {
    if (time <= watermark) {
      addDue(new Timer(key.toByteArray(), time));
    } else {
      store.put(entryOf(key, time), NO_VALUE, time);
    }
  }

  /** Takes a timer back, if it is set. */
  public void delete(StateKey key, long time) {
    if (time <= watermark) {
      removeDue(new Timer(key.toByteArray(), time));
    } else {
      store.delete(entryOf(key, time));
    }
  }

  /** The times of a key's timers, earliest first. */
  public List<Long> of(StateKey key) {
    List<Long> times = new ArrayList<>(dueOf(key));
    store.scan(key, key.length(), (stored, value) -> times.add(read(stored).time()));
    return times;
  }

  /** Takes the earliest due timer that is before a time; null if there is none. */
  public @Nullable Timer pollBefore(long time) {
    Timer first = due.isEmpty() || due.first().time() >= time ? null : due.first();
    if (first != null) {
      removeDue(first);
    }
    return first;
  }

  /** Takes a key's earliest due timer that is before a time; null if there is none. */
  public @Nullable Timer pollBefore(StateKey key, long time) {
    NavigableSet<Long> times = dueOf(key);
    Timer first =
        times.isEmpty() || times.first() >= time
            ? null
            : new Timer(key.toByteArray(), times.first());
    if (first != null) {
      removeDue(first);
    }
    return first;
  }

  /** The keys of the due timers, by their earliest. */
  public List<StateKey> dueKeys() {
    Map<ByteBuffer, StateKey> keys = new LinkedHashMap<>();
    due.forEach(
        timer ->
            keys.computeIfAbsent(
                ByteBuffer.wrap(timer.key()),
                unused -> new StateKey().wrap(timer.key(), 0, timer.key().length)));
    return List.copyOf(keys.values());
  }

  private NavigableSet<Long> dueOf(StateKey key) {
    return dueByKey.getOrDefault(
        ByteBuffer.wrap(key.array(), key.start(), key.length()), Collections.emptyNavigableSet());
  }

  private void addDue(Timer timer) {
    due.add(timer);
    dueByKey
        .computeIfAbsent(ByteBuffer.wrap(timer.key()), unused -> new TreeSet<>())
        .add(timer.time());
  }

  private void removeDue(Timer timer) {
    if (due.remove(timer)) {
      requireNonNull(dueByKey.get(ByteBuffer.wrap(timer.key()))).remove(timer.time());
    }
  }

  private StateKey entryOf(StateKey key, long time) {
    entry.resize(0);
    entry.write(key.array(), key.start(), key.length());
    entry.writeSortable(time);
    return entryKey.wrap(entry);
  }

  private static Timer read(ByteReader entry) {
    int length = entry.remaining() - Long.BYTES;
    int start = entry.skip(length);
    return new Timer(
        Arrays.copyOfRange(entry.array(), start, start + length), entry.readSortable());
  }
}
