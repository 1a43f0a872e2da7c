package dev.segue.operators.keyed;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateKey;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/** Finds the entries of a state table whose keys start with some bytes. */
public final class Entries {
  private Entries() {}

  public static boolean anyUnder(KeyValueStore table, StateKey prefix) {
    boolean[] found = {false};
    table.scan(
        prefix,
        prefix.length(),
        (key, value) -> {
          found[0] = true;
          return false;
        });
    return found[0];
  }

  /** Copies of their keys, which outlast changes to the table. */
  public static List<StateKey> keysUnder(KeyValueStore table, StateKey prefix) {
    List<StateKey> keys = new ArrayList<>();
    table.scan(prefix, prefix.length(), (key, value) -> keys.add(StateKey.copyOf(key)));
    return keys;
  }

  /** What a function makes of each, in order, from the rest of its key and its value. */
  public static <T> List<T> readUnder(
      KeyValueStore table, StateKey prefix, BiFunction<ByteReader, ByteReader, T> read) {
    List<T> entries = new ArrayList<>();
    table.scan(
        prefix,
        prefix.length(),
        (key, value) -> {
          key.skip(prefix.length());
          return entries.add(read.apply(key, value));
        });
    return entries;
  }
}
