package dev.segue.connectors.jdbc.sink;

import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.KeyTable;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.ValueCodec;
import dev.segue.spi.vector.Vector;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.StreamSupport;

/**
 * Keeps the last row of each key, since PostgreSQL's {@code ON CONFLICT} fails on a key that comes
 * twice.
 */
final class LastRows {
  private LastRows() {}

  static Iterable<Batch> of(Iterable<Batch> rows, List<Integer> key) {
    BitSet replaced = replacedRows(rows, key);
    if (replaced.isEmpty()) {
      return rows;
    }
    return () -> {
      int[] first = {0};
      return StreamSupport.stream(rows.spliterator(), false)
          .map(
              batch -> {
                Batch kept = batch.where(row -> !replaced.get(first[0] + row));
                first[0] += batch.size();
                return kept;
              })
          .iterator();
    };
  }

  private static BitSet replacedRows(Iterable<Batch> rows, List<Integer> key) {
    KeyTable keys = new KeyTable(Batch.ROWS);
    ByteWriter encoded = new ByteWriter(64);
    int[] lastRows = new int[Batch.ROWS];
    BitSet replaced = new BitSet();
    int number = 0;
    for (Batch batch : rows) {
      Vector[] columns = key.stream().map(batch::column).toArray(Vector[]::new);
      for (int row = 0; row < batch.size(); row++) {
        encoded.resize(0);
        ValueCodec.writeKey(columns, row, encoded);
        int known = keys.size();
        int id = keys.add(encoded);
        if (id < known) {
          replaced.set(lastRows[id]);
        } else if (id == lastRows.length) {
          lastRows = Arrays.copyOf(lastRows, 2 * id);
        }
        lastRows[id] = number++;
      }
    }
    return replaced;
  }
}
