package dev.segue.operators.asof;

import dev.segue.operators.ordering.KeyedRows;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.KeyTable;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateKey;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.StructBuilder;
import dev.segue.spi.vector.ValueCodec;
import java.util.Arrays;

/**
 * Each key's last version that the watermark has passed, in one key group. A value is the version's
 * time and its columns, which are null as a whole after a delete. The time stays, so that a late
 * version cannot undo a later one.
 */
final class CurrentVersions {
  /** The match of a row that has no version. It is a row of nulls. */
  static final int NO_MATCH = 0;

  private static final int NONE = -1;

  private final KeyValueStore store;
  private final StructType columns;
  private final StateKey key = new StateKey();
  private final ByteWriter value = new ByteWriter(64);

  /** The versions that some rows matched, and each row's among them. */
  record Matches(Batch versions, int[] ofRow) {}

  CurrentVersions(KeyValueStore store, StructType columns) {
    this.store = store;
    this.columns = columns;
  }

  /**
   * Finds the version of each row, among the stored ones and some that follow those. Both rows and
   * versions are in time order.
   */
  Matches match(BytesVector keys, long[] times, Versions later) {
    KeyTable numbers = new KeyTable(keys.size());
    int[] keyOfRow = KeyedRows.number(keys, numbers);
    int[] keyOfVersion = KeyedRows.number(later.keys(), numbers);
    int[] versionOfKey = filled(numbers.size());
    int[] matchOfKey = filled(numbers.size());
    StructBuilder matched = new StructBuilder(columns, Math.min(keys.size(), numbers.size()) + 1);
    matched.appendNull();
    int[] matches = new int[keys.size()];
    for (int row = 0, next = 0; row < matches.length; row++) {
      for (; next < later.size() && later.times()[next] <= times[row]; next++) {
        versionOfKey[keyOfVersion[next]] = next;
        matchOfKey[keyOfVersion[next]] = NONE;
      }
      int number = keyOfRow[row];
      if (matchOfKey[number] == NONE) {
        matchOfKey[number] =
            versionOfKey[number] == NONE
                ? appendStored(key.wrap(keys, row), matched)
                : append(later, versionOfKey[number], matched);
      }
      matches[row] = matchOfKey[number];
    }
    return new Matches(matched.buildBatch(), matches);
  }

  /**
   * Stores each key's last of some versions, which are in time order and follow the stored ones.
   */
  void advance(Versions later) {
    KeyTable numbers = new KeyTable(later.size());
    int[] keyOfVersion = KeyedRows.number(later.keys(), numbers);
    int[] lastOfKey = new int[numbers.size()];
    for (int version = 0; version < keyOfVersion.length; version++) {
      lastOfKey[keyOfVersion[version]] = version;
    }
    for (int version : lastOfKey) {
      put(later, version);
    }
  }

  /** Stores those of some late versions that are not older than their key's. */
  void takeLate(Versions late) {
    for (int version = 0; version < late.size(); version++) {
      ByteReader stored = store.get(key.wrap(late.keys(), version));
      if (stored == null || readTime(stored) <= late.times()[version]) {
        put(late, version);
      }
    }
  }

  private int append(Versions versions, int version, StructBuilder matched) {
    if (versions.isDelete(version)) {
      return NO_MATCH;
    }
    for (int column = 0; column < columns.size(); column++) {
      matched.field(column).appendFrom(versions.rows().column(column), version);
    }
    matched.endRow();
    return matched.size() - 1;
  }

  private int appendStored(StateKey wanted, StructBuilder matched) {
    ByteReader stored = store.get(wanted);
    if (stored == null) {
      return NO_MATCH;
    }
    readTime(stored);
    if (stored.array()[stored.position()] == 0) {
      return NO_MATCH;
    }
    ValueCodec.read(stored, matched);
    return matched.size() - 1;
  }

  private void put(Versions versions, int version) {
    value.resize(0);
    value.writeByte(1);
    value.writeZigZag(versions.times()[version]);
    boolean isDelete = versions.isDelete(version);
    value.writeByte(isDelete ? 0 : 1);
    for (int column = 0; !isDelete && column < columns.size(); column++) {
      ValueCodec.write(versions.rows().column(column), version, value);
    }
    store.put(key.wrap(versions.keys(), version), value, KeyValueStore.NEVER);
  }

  private static long readTime(ByteReader stored) {
    stored.skip(1);
    return stored.readZigZag();
  }

  private static int[] filled(int size) {
    int[] array = new int[size];
    Arrays.fill(array, NONE);
    return array;
  }
}
