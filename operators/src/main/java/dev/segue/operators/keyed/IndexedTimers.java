package dev.segue.operators.keyed;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateKey;
import dev.segue.spi.state.StateTable;
import dev.segue.spi.state.TableView;
import dev.segue.spi.state.Timers;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * One key group's timers, with an index by time. Unlike {@link Timers} they do not rest on
 * eviction, so they can follow the clock. A timer stays until it is deleted.
 *
 * <p>The index starts with a cursor: an entry that holds a time before which there is no timer.
 * Scans start there, since a store on disk would otherwise pass over every timer that it has
 * deleted.
 */
public final class IndexedTimers {
  private static final ByteWriter NO_VALUE = new ByteWriter(0);
  private static final long NONE = Long.MAX_VALUE;
  private static final long CURSOR = Long.MIN_VALUE;
  private static final StateKey NO_OWNER = new StateKey();

  private final KeyValueStore byOwner;
  private final KeyValueStore byTime;
  private final ByteWriter entry = new ByteWriter(64);
  private final StateKey entryKey = new StateKey();
  private final long storedCursor;
  private long cursor;
  private boolean hasDeleted;

  /** An owner's timer, in microseconds. */
  public record Timer(StateKey owner, long time) {}

  /** Opens the current group's timers, in tables from {@link #tables}. */
  public IndexedTimers(String name, Function<String, KeyValueStore> stores) {
    byOwner = stores.apply(name);
    byTime = stores.apply(indexName(name));
    ByteReader stored = byTime.get(timeFirst(CURSOR, NO_OWNER));
    storedCursor = stored == null ? NONE : stored.readSortable();
    cursor = storedCursor;
  }

  /** The tables for the timers of owners with these columns. */
  public static List<StateTable> tables(String name, StructType owner) {
    StructType time = StructType.of(new Field("_timer", Primitive.TIMESTAMP));
    return List.of(
        Timers.table(name, owner),
        new StateTable(
            indexName(name),
            time.plus(owner.fields()),
            StructType.EMPTY,
            List.of(0),
            TableView.INTERNAL));
  }

  /** The same for timers that are the step's own bookkeeping. */
  public static List<StateTable> internalTables(String name, StructType owner) {
    return tables(name, owner).stream().map(table -> table.shownAs(TableView.INTERNAL)).toList();
  }

  /** Sets a timer. Setting the same one twice sets one. */
  public void set(StateKey owner, long time) {
    if (byOwner.add(ownerFirst(owner, time), KeyValueStore.NEVER)) {
      byTime.put(timeFirst(time, owner), NO_VALUE, KeyValueStore.NEVER);
      cursor = Math.min(cursor, time);
    }
  }

  /** Whether it is known to have no timer. */
  public boolean isEmpty() {
    return cursor == NONE;
  }

  public boolean isSet(StateKey owner, long time) {
    return byOwner.get(ownerFirst(owner, time)) != null;
  }

  /** Takes a timer back, if it is set. */
  public void delete(StateKey owner, long time) {
    byOwner.delete(ownerFirst(owner, time));
    byTime.delete(timeFirst(time, owner));
    hasDeleted = true;
  }

  /** Takes all of an owner's timers back. */
  public void clear(StateKey owner) {
    of(owner).forEach(time -> delete(owner, time));
  }

  /** The times of an owner's timers, earliest first. */
  public List<Long> of(StateKey owner) {
    List<Long> times = new ArrayList<>();
    if (!isEmpty()) {
      byOwner.scan(
          owner,
          owner.length(),
          (key, value) -> {
            key.skip(owner.length());
            return times.add(key.readSortable());
          });
    }
    return times;
  }

  /** The timers at or before a time, earliest first. */
  public List<Timer> dueBy(long through) {
    List<Timer> due = new ArrayList<>();
    if (!isEmpty() && cursor <= through) {
      scan(timer -> timer.time() <= through && due.add(timer));
    }
    return due;
  }

  /** Ends the batch, and returns the time of the earliest timer. */
  public OptionalLong store() {
    if (hasDeleted && cursor != NONE) {
      long[] earliest = {NONE};
      scan(
          timer -> {
            earliest[0] = timer.time();
            return false;
          });
      cursor = earliest[0];
    }
    if (cursor != storedCursor && cursor == NONE) {
      byTime.delete(timeFirst(CURSOR, NO_OWNER));
    } else if (cursor != storedCursor) {
      ByteWriter time = new ByteWriter(Long.BYTES);
      time.writeSortable(cursor);
      byTime.put(timeFirst(CURSOR, NO_OWNER), time, KeyValueStore.NEVER);
    }
    return cursor == NONE ? OptionalLong.empty() : OptionalLong.of(cursor);
  }

  private void scan(Predicate<Timer> goesOn) {
    byTime.scan(
        timeFirst(cursor, NO_OWNER),
        0,
        (key, value) -> {
          long time = key.readSortable();
          return !key.hasMore() || goesOn.test(new Timer(StateKey.copyOf(key), time));
        });
  }

  private StateKey ownerFirst(StateKey owner, long time) {
    entry.resize(0);
    owner.writeTo(entry);
    entry.writeSortable(time);
    return entryKey.wrap(entry);
  }

  private StateKey timeFirst(long time, StateKey owner) {
    entry.resize(0);
    entry.writeSortable(time);
    owner.writeTo(entry);
    return entryKey.wrap(entry);
  }

  private static String indexName(String name) {
    return name + "ByTime";
  }
}
