package dev.segue.operators.join;

import dev.segue.expressions.cast.Casts;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.KeyHash;
import dev.segue.spi.bytes.KeyTable;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.StructBuilder;
import dev.segue.spi.vector.ValueCodec;
import dev.segue.spi.vector.Vector;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** A static table, indexed by its keys. Its row 0 is all nulls, and stands for no match. */
final class JoinTable {
  static final int NONE = 0;

  private final List<Key> keys;
  private final KeyTable index = new KeyTable(1024);
  private final Batch rows;

  /** By key, its first row; and by row, the next with the same key. */
  private final int[] first;

  private final int[] next;

  /** A key column on both sides, and the type in which they are compared. */
  record Key(int inStream, int inTable, DataType type) {}

  JoinTable(StructType schema, List<Batch> table, List<Key> keys, List<Integer> columns) {
    this.keys = keys;
    StructBuilder builder =
        new StructBuilder(
            new StructType(columns.stream().map(schema.fields()::get).toList()), Batch.ROWS);
    builder.appendNull();
    IntStream.Builder keyIds = IntStream.builder().add(-1);
    ByteWriter key = new ByteWriter(64);
    for (Batch batch : table) {
      List<Vector> values = keyColumns(batch, Key::inTable);
      for (int row = 0; row < batch.size(); row++) {
        if (encode(values, row, key)) {
          keyIds.add(index.add(key.array(), 0, key.size(), KeyHash.of(key.array(), 0, key.size())));
          for (int i = 0; i < columns.size(); i++) {
            builder.field(i).appendFrom(batch.column(columns.get(i)), row);
          }
          builder.endRow();
        }
      }
    }
    rows = builder.buildBatch();
    int[] ids = keyIds.build().toArray();
    first = new int[index.size()];
    next = new int[ids.length];
    for (int row = ids.length - 1; row > NONE; row--) {
      next[row] = first[ids[row]];
      first[ids[row]] = row;
    }
  }

  Batch rows() {
    return rows;
  }

  /** For each row of the stream, its first match. */
  int[] firstMatches(Batch stream) {
    List<Vector> values = keyColumns(stream, Key::inStream);
    ByteWriter key = new ByteWriter(64);
    int[] matches = new int[stream.size()];
    for (int row = 0; row < matches.length; row++) {
      int id =
          encode(values, row, key)
              ? index.find(key.array(), 0, key.size(), KeyHash.of(key.array(), 0, key.size()))
              : -1;
      matches[row] = id < 0 ? NONE : first[id];
    }
    return matches;
  }

  int nextMatch(int row) {
    return next[row];
  }

  private List<Vector> keyColumns(Batch batch, ToIntFunction<Key> side) {
    return keys.stream()
        .map(key -> Casts.cast(batch.column(side.applyAsInt(key)), key.type()))
        .toList();
  }

  /** Writes a row's key, unless part of it is null. */
  private static boolean encode(List<Vector> values, int row, ByteWriter key) {
    key.resize(0);
    for (Vector value : values) {
      if (value.isNull(row)) {
        return false;
      }
      ValueCodec.writeKey(value, row, key);
    }
    return true;
  }
}
