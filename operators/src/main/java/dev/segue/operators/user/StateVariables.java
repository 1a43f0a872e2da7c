package dev.segue.operators.user;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.segue.api.Encoder;
import dev.segue.api.ListState;
import dev.segue.api.MapState;
import dev.segue.api.ValueState;
import dev.segue.api.internal.Encoding;
import dev.segue.operators.keyed.IndexedTimers;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.error.Names;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateKey;
import dev.segue.spi.state.StateLayout;
import dev.segue.spi.state.StateTable;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.ValueCodec;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The values, lists and maps that a user's Java code declares. Each is a state table, and shows the
 * entries of the current key.
 */
final class StateVariables {
  private static final String EXPIRIES = "expiries";
  private static final StructType ENTRY =
      StructType.of(new Field("state", Primitive.STRING), new Field("key", Primitive.BINARY));

  private final StructType keys;
  private final Map<String, StateVariable> declared = new TreeMap<>();
  private final Set<String> deleted = new HashSet<>();
  private boolean isDeclaring = true;

  /** What undoes each write since {@link #mark}, latest first; null if there is no mark. */
  private @Nullable Deque<Runnable> undo;

  private @Nullable Function<String, KeyValueStore> stores;
  private @Nullable IndexedTimers expiries;
  private @Nullable StateKey key;
  private long batchId;
  private long now;

  StateVariables(StructType keys) {
    this.keys = keys;
  }

  /** The tables that {@link #beginExpiring} needs. */
  static List<StateTable> expiryTables() {
    return IndexedTimers.internalTables(EXPIRIES, ENTRY);
  }

  <T> ValueState<T> value(String name, Encoder<T> encoder, Duration timeToLive) {
    return declare(new StateVariable.Single<>(this, name, Encoding.of(encoder), timeToLive));
  }

  <T> ListState<T> list(String name, Encoder<T> encoder, Duration timeToLive) {
    return declare(new StateVariable.Sequence<>(this, name, Encoding.of(encoder), timeToLive));
  }

  <K, V> MapState<K, V> map(
      String name, Encoder<K> keyEncoder, Encoder<V> valueEncoder, Duration timeToLive) {
    return declare(
        new StateVariable.Dictionary<>(
            this, name, Encoding.of(keyEncoder), Encoding.of(valueEncoder), timeToLive));
  }

  void deleteIfExists(String name) {
    requireUndeclared(name);
    deleted.add(name);
  }

  /** Notes that the user's {@code init} has returned. */
  void endDeclarations() {
    isDeclaring = false;
  }

  StateVariable named(String name) {
    StateVariable variable = declared.get(name);
    if (variable == null) {
      throw Names.unknown("state variable", name, declared.keySet());
    }
    return variable;
  }

  List<StateTable> tables() {
    return declared.values().stream().map(variable -> variable.table(keys)).toList();
  }

  /**
   * The variables, as the parts of a layout. It throws if they cannot read what a stored layout
   * has.
   */
  List<String> partsAfter(Optional<StateLayout> stored) {
    for (String part : stored.map(StateLayout::parts).orElse(List.of())) {
      String[] kindAndField = part.split(" ", 2);
      Field old = TypeParser.parseSchema(kindAndField[1]).fields().get(0);
      StateVariable variable = declared.get(old.name());
      if (variable == null && !deleted.contains(old.name())) {
        throw new SegueException(
                "the checkpoint has the state `"
                    + old.name()
                    + "`, which `init` no longer declares.")
            .withNote("Declare it again, or call `deleteIfExists` in `init` to delete it.");
      } else if (variable != null && !variable.canRead(kindAndField[0], old.type())) {
        throw new SegueException(
                "the state `" + old.name() + "` has changed since the checkpoint was written.")
            .withNote("It was: " + part)
            .withNote("It is now: " + variable)
            .withNote("Declare it as it was, and give the new form another name.");
      }
    }
    return declared.values().stream().map(StateVariable::toString).toList();
  }

  /** Turns to a key group. */
  void begin(Function<String, KeyValueStore> groupStores, long batch) {
    stores = groupStores;
    batchId = batch;
    key = null;
  }

  /**
   * Deletes the group's entries whose time to live is over, and gives one to those written from now
   * on.
   */
  void beginExpiring(long nowMicros) {
    now = nowMicros;
    expiries = new IndexedTimers(EXPIRIES, requireNonNull(stores));
    for (IndexedTimers.Timer due : expiries.dueBy(now)) {
      ByteReader owner = due.owner().reader();
      StateVariable variable = declared.get(readText(owner));
      if (variable != null) {
        owner.readVarInt();
        variable.store().delete(new StateKey().wrap(owner));
      }
      expiries.delete(due.owner(), due.time());
    }
  }

  /** Ends a group's batch, and returns when its next entry expires. */
  OptionalLong endExpiring() {
    return requireNonNull(expiries).store();
  }

  /** Turns to a key, or to none. */
  void select(@Nullable StateKey selected) {
    key = selected;
  }

  StateKey key() {
    if (key == null) {
      throw new IllegalStateException(
          "state and timers belong to a key, so they can be used only while a row or a timer is handled");
    }
    return key;
  }

  /** Starts to note what writes replace. */
  void mark() {
    undo = new ArrayDeque<>();
  }

  /** Takes back the writes since the mark. */
  void rollBack() {
    requireNonNull(undo).forEach(Runnable::run);
  }

  /** Keeps the writes since the mark, and notes no more. */
  void unmark() {
    undo = null;
  }

  /** Hears that an entry is about to change. */
  void remember(KeyValueStore table, StateKey entry) {
    if (undo == null) {
      return;
    }
    StateKey copy = StateKey.copyOf(entry.reader());
    ByteReader stored = table.get(entry);
    if (stored == null) {
      undo.push(() -> table.delete(copy));
    } else {
      ByteWriter old = new ByteWriter(stored.remaining());
      old.write(stored.array(), stored.position(), stored.remaining());
      undo.push(() -> table.put(copy, old, KeyValueStore.NEVER));
    }
  }

  long batchId() {
    return batchId;
  }

  KeyValueStore store(String table) {
    return requireNonNull(stores).apply(table);
  }

  /** Replaces an entry's time to live. Zero is none. */
  void expire(String name, StateKey entry, Duration timeToLive) {
    if (expiries == null || (timeToLive.isZero() && expiries.isEmpty())) {
      return;
    }
    ByteWriter bytes = new ByteWriter(name.length() + entry.length() + 8);
    ValueCodec.writeText(name, bytes);
    bytes.writeVarLong(entry.length() + 1L);
    entry.writeTo(bytes);
    StateKey owner = new StateKey().wrap(bytes);
    expiries.clear(owner);
    if (!timeToLive.isZero()) {
      expiries.set(
          owner,
          now + Math.min(TimeUnit.MICROSECONDS.convert(timeToLive), KeyValueStore.FINISH - now));
    }
  }

  private static String readText(ByteReader in) {
    int length = in.readVarInt() - 1;
    return new String(in.array(), in.skip(length), length, UTF_8);
  }

  private <V extends StateVariable> V declare(V variable) {
    requireUndeclared(variable.name());
    declared.put(variable.name(), variable);
    return variable;
  }

  private void requireUndeclared(String name) {
    if (!isDeclaring) {
      throw new IllegalStateException(
          "the state `" + name + "` can be declared or deleted only in `init`");
    } else if (name.isEmpty()) {
      throw new IllegalArgumentException("state needs a name");
    } else if (declared.containsKey(name) || deleted.contains(name)) {
      throw new IllegalArgumentException(
          "the state `" + name + "` is declared or deleted already. Give each its own name.");
    }
  }
}
