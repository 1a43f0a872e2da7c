package dev.segue.connectors.jdbc.sink;

import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.KeyHash;
import dev.segue.spi.bytes.KeyTable;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.ValueCodec;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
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
                int[] kept =
                    IntStream.range(0, batch.size())
                        .filter(row -> !replaced.get(first[0] + row))
                        .toArray();
                first[0] += batch.size();
                return batch.select(kept, kept.length);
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
      for (int row = 0; row < batch.size(); row++) {
        encoded.resize(0);
        for (int column : key) {
          ValueCodec.writeKey(batch.column(column), row, encoded);
        }
        int known = keys.size();
        int id =
            keys.add(
                encoded.array(), 0, encoded.size(), KeyHash.of(encoded.array(), 0, encoded.size()));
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
