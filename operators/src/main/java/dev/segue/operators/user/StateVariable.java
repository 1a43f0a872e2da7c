package dev.segue.operators.user;

import dev.segue.api.ListState;
import dev.segue.api.MapState;
import dev.segue.api.Tuple2;
import dev.segue.api.ValueState;
import dev.segue.api.internal.Encoding;
import dev.segue.operators.keyed.Entries;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateKey;
import dev.segue.spi.state.StateTable;
import dev.segue.spi.state.TableView;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.type.Widening;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One of {@link StateVariables}. The keys of its table start with the step's key. A list or a map
 * has an entry for each element.
 */
abstract sealed class StateVariable {
  private final StateVariables all;
  private final String kind;
  private final Field field;
  private final String table;
  private final Duration timeToLive;
  private final ByteWriter key = new ByteWriter(64);
  private final ByteWriter value = new ByteWriter(64);
  private final StateKey entry = new StateKey();

  private StateVariable(StateVariables all, String kind, Field field, Duration timeToLive) {
    this.all = all;
    this.kind = kind;
    this.field = field;
    this.timeToLive = timeToLive;
    table = "state." + field.name();
  }

  abstract StateTable table(StructType keys);

  final String name() {
    return field.name();
  }

  /** Whether it can read what was stored as a kind of state with some type. */
  final boolean canRead(String storedKind, DataType stored) {
    return kind.equals(storedKind)
        && Widening.of(field.type(), stored).filter(field.type()::equals).isPresent();
  }

  public final boolean exists() {
    StateKey prefix = all.key();
    return this instanceof Single ? store().get(prefix) != null : Entries.anyUnder(store(), prefix);
  }

  public final void clear() {
    StateKey prefix = all.key();
    (this instanceof Single ? List.of(prefix) : Entries.keysUnder(store(), prefix))
        .forEach(this::delete);
  }

  @Override
  public final String toString() {
    return kind + " " + field;
  }

  final KeyValueStore store() {
    return all.store(table);
  }

  final StateTable table(StructType keys, DataType values, List<Integer> orderedBy) {
    TableView view =
        TableView.of(
                TableView.Form.ENTRIES,
                "value of `" + name() + "` is kept",
                "values of `" + name() + "` are kept",
                "expires")
            .hiding("_batch", "_position")
            .renaming("value", name());
    return new StateTable(table, keys, StructType.of(new Field("value", values)), orderedBy, view);
  }

  /** The current key, followed by what a function writes. It is valid until the next call. */
  final StateKey entry(Consumer<ByteWriter> rest) {
    key.resize(0);
    all.key().writeTo(key);
    rest.accept(key);
    return entry.wrap(key);
  }

  final <T> @Nullable T get(StateKey at, ObjectCodec<T> codec) {
    ByteReader found = store().get(at);
    return found == null ? null : codec.read(found);
  }

  final <T> void put(StateKey at, ObjectCodec<T> codec, T object) {
    value.resize(0);
    codec.write(object, value);
    all.remember(store(), at);
    store().put(at, value, KeyValueStore.NEVER);
    all.expire(name(), at, timeToLive);
  }

  final void delete(StateKey at) {
    all.remember(store(), at);
    store().delete(at);
    all.expire(name(), at, Duration.ZERO);
  }

  final <T> Iterator<T> read(BiFunction<ByteReader, ByteReader, T> reader) {
    StateKey prefix = all.key();
    return Collections.unmodifiableList(Entries.readUnder(store(), prefix, reader)).iterator();
  }

  /** A value. */
  static final class Single<T> extends StateVariable implements ValueState<T> {
    private final DataType type;
    private final ObjectCodec<T> codec;

    Single(StateVariables all, String name, Encoding<T> encoding, Duration timeToLive) {
      super(all, "value", new Field(name, encoding.type()), timeToLive);
      type = encoding.type();
      codec = new ObjectCodec<>(encoding);
    }

    @Override
    StateTable table(StructType keys) {
      return table(keys, type, List.of());
    }

    @Override
    public @Nullable T get() {
      return get(super.all.key(), codec);
    }

    @Override
    public void update(T object) {
      put(super.all.key(), codec, object);
    }
  }

  /**
   * A list. An element's place is its batch and a count within that, so appending reads nothing.
   */
  static final class Sequence<T> extends StateVariable implements ListState<T> {
    private final DataType type;
    private final ObjectCodec<T> codec;
    private long appended;

    Sequence(StateVariables all, String name, Encoding<T> encoding, Duration timeToLive) {
      super(all, "list", new Field(name, new ArrayType(encoding.type())), timeToLive);
      type = encoding.type();
      codec = new ObjectCodec<>(encoding);
    }

    @Override
    StateTable table(StructType keys) {
      return table(
          keys.plus(
              List.of(
                  new Field("_batch", Primitive.BIGINT), new Field("_position", Primitive.BIGINT))),
          type,
          List.of(keys.size(), keys.size() + 1));
    }

    @Override
    public Iterator<T> get() {
      return read((place, element) -> codec.read(element));
    }

    @Override
    public void put(T[] values) {
      clear();
      appendList(values);
    }

    @Override
    public void appendValue(T object) {
      put(
          entry(
              place -> {
                place.writeSortable(super.all.batchId());
                place.writeSortable(appended++);
              }),
          codec,
          object);
    }

    @Override
    public void appendList(T[] values) {
      Arrays.stream(values).forEach(this::appendValue);
    }
  }

  /** A map. */
  static final class Dictionary<K, V> extends StateVariable implements MapState<K, V> {
    private final MapType type;
    private final ObjectCodec<K> keyCodec;
    private final ObjectCodec<V> valueCodec;

    Dictionary(
        StateVariables all,
        String name,
        Encoding<K> keys,
        Encoding<V> values,
        Duration timeToLive) {
      super(all, "map", new Field(name, new MapType(keys.type(), values.type())), timeToLive);
      type = new MapType(keys.type(), values.type());
      keyCodec = new ObjectCodec<>(keys);
      valueCodec = new ObjectCodec<>(values);
    }

    @Override
    StateTable table(StructType keys) {
      return table(keys.plus(List.of(new Field("_entry", type.key()))), type.value(), List.of());
    }

    @Override
    public @Nullable V getValue(K mapKey) {
      return get(entryOf(mapKey), valueCodec);
    }

    @Override
    public boolean containsKey(K mapKey) {
      StateKey at = entryOf(mapKey);
      return store().get(at) != null;
    }

    @Override
    public void updateValue(K mapKey, V object) {
      put(entryOf(mapKey), valueCodec, object);
    }

    @Override
    public Iterator<Tuple2<K, V>> iterator() {
      return read((mapKey, object) -> new Tuple2<>(keyCodec.read(mapKey), valueCodec.read(object)));
    }

    @Override
    public Iterator<K> keys() {
      return read((mapKey, object) -> keyCodec.read(mapKey));
    }

    @Override
    public Iterator<V> values() {
      return read((mapKey, object) -> valueCodec.read(object));
    }

    @Override
    public void removeKey(K mapKey) {
      delete(entryOf(mapKey));
    }

    private StateKey entryOf(K mapKey) {
      return entry(rest -> keyCodec.writeKey(mapKey, rest));
    }
  }
}
