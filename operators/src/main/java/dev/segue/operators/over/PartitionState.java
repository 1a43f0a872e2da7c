package dev.segue.operators.over;

import static java.util.Objects.requireNonNull;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.KeyHash;
import dev.segue.spi.bytes.KeyTable;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateKey;
import dev.segue.spi.state.StateTable;
import dev.segue.spi.state.TableView;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.StructBuilder;
import dev.segue.spi.vector.ValueCodec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one function keeps for one partition: a small summary, and any number of named parts. A
 * batch reads only the parts that it needs, so its cost does not follow the frame's length. The
 * parts are deleted when their summary expires.
 *
 * <p>An entry's key is the partition's key, the function's number and the part's name, which is
 * null for the summary. These bytes are part of the checkpoint format.
 */
final class PartitionState {
  private static final String TABLE = "partitions";

  private final ByteWriter key = new ByteWriter(64);
  private final ByteWriter value = new ByteWriter(64);
  private final StateKey stateKey = new StateKey();
  private @Nullable KeyValueStore store;
  private int prefixLength;
  private boolean hasParts;

  /** It is shown with each function's result under another name. */
  static StateTable table(StructType partitionKey, Map<String, String> shownNames) {
    return new StateTable(
            TABLE,
            partitionKey.plus(
                List.of(
                    new Field("_function", Primitive.INT), new Field("_part", Primitive.BINARY))),
            StructType.of(
                new Field("has_parts", Primitive.BOOLEAN), new Field("state", Primitive.BINARY)))
        .shownAs(
            new TableView(
                TableView.Form.RESULTS,
                "",
                "",
                "",
                List.of("_function", "_part"),
                shownNames,
                StructType.EMPTY));
  }

  /** Moves to the current key group. */
  void enter(OperatorContext context) {
    store = context.state(TABLE);
  }

  /**
   * Moves to a function's state for a partition. Returns its summary, which is valid until the next
   * call; or null.
   */
  @Nullable ByteReader open(KeyTable keys, int partition, int function) {
    key.resize(0);
    key.write(keys.data(), keys.start(partition), keys.length(partition));
    ValueCodec.writeWhole(function, key);
    prefixLength = key.size();
    key.writeByte(0);
    ByteReader summary = store().get(stateKey.wrap(key));
    hasParts = summary != null && readHeader(summary);
    return summary;
  }

  void putSummary(ByteWriter summary, long expiry) {
    key.resize(prefixLength);
    key.writeByte(0);
    put(stateKey.wrap(key), summary, expiry);
  }

  /** A part's bytes, which are valid until the next call; or null. */
  @Nullable ByteReader getPart(ByteWriter name) {
    ByteReader part = store().get(keyOf(name));
    if (part != null) {
      readHeader(part);
    }
    return part;
  }

  void putPart(ByteWriter name, ByteWriter part) {
    hasParts = true;
    put(keyOf(name), part, KeyValueStore.NEVER);
  }

  void deletePart(ByteWriter name) {
    store().delete(keyOf(name));
  }

  /** The keys of the key group's partitions, given their columns. */
  KeyTable partitions(StructType columns) {
    KeyTable keys = new KeyTable(0);
    StructBuilder passed = new StructBuilder(columns, 1);
    store()
        .scan(
            new StateKey(),
            0,
            (entry, unused) -> {
              int start = entry.position();
              ValueCodec.readRow(entry, passed);
              int length = entry.position() - start;
              keys.add(entry.array(), start, length, KeyHash.of(entry.array(), start, length));
              return true;
            });
    return keys;
  }

  /** Removes the key group's expired summaries, with their parts. */
  void evict() {
    List<StateKey> prefixes = new ArrayList<>();
    store()
        .evict(
            (summaryKey, summary) -> {
              if (readHeader(summary)) {
                prefixes.add(copyOf(summaryKey, summaryKey.remaining() - 1));
              }
            });
    List<StateKey> parts = new ArrayList<>();
    for (StateKey prefix : prefixes) {
      store()
          .scan(
              prefix,
              prefix.length(),
              (partKey, part) -> parts.add(copyOf(partKey, partKey.remaining())));
    }
    parts.forEach(store()::delete);
  }

  private StateKey keyOf(ByteWriter name) {
    key.resize(prefixLength);
    key.writeVarLong(name.size() + 1L);
    key.write(name.array(), 0, name.size());
    return stateKey.wrap(key);
  }

  private void put(StateKey entry, ByteWriter state, long expiry) {
    value.resize(0);
    ValueCodec.writeWhole(hasParts ? 1 : 0, value);
    value.writeVarLong(state.size() + 1L);
    value.write(state.array(), 0, state.size());
    store().put(entry, value, expiry);
  }

  /** Reads up to a value's state, and returns whether its partition has parts. */
  private static boolean readHeader(ByteReader stored) {
    stored.skip(1);
    boolean anyParts = stored.readZigZag() != 0;
    stored.readVarInt();
    return anyParts;
  }

  private static StateKey copyOf(ByteReader bytes, int length) {
    return new StateKey()
        .wrap(
            Arrays.copyOfRange(bytes.array(), bytes.position(), bytes.position() + length),
            0,
            length);
  }

  private KeyValueStore store() {
    return requireNonNull(store);
  }
}
