package dev.segue.execution.cut;

import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.KeyHash;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.ValueCodec;
import dev.segue.spi.vector.Vector;
import java.util.BitSet;
import java.util.List;
import java.util.zip.CRC32C;

/** Hashes some columns of each row to 64 bits, so that rows of any width are cheap to compare. */
final class RowKeys {
  private final List<Integer> columns;
  private final ByteWriter encoded = new ByteWriter(1024);
  private final CRC32C checksum = new CRC32C();
  private final BitSet filled = new BitSet();

  RowKeys(List<Integer> columns) {
    this.columns = columns;
  }

  /** Each row's hash, which is never zero. */
  long[] of(Batch rows) {
    Vector[] vectors = columns.stream().map(rows::column).toArray(Vector[]::new);
    long[] hashes = new long[rows.size()];
    for (int row = 0; row < hashes.length; row++) {
      encoded.resize(0);
      ValueCodec.writeKey(vectors, row, encoded);
      checksum.reset();
      checksum.update(encoded.array(), 0, encoded.size());
      long hash = (long) KeyHash.of(encoded) << 32 | checksum.getValue();
      hashes[row] = hash == 0 ? 1 : hash;
    }
    return hashes;
  }

  /** The columns in which a row that was noted has a value. */
  BitSet filled() {
    return filled;
  }

  void noteFilled(Batch rows) {
    for (int column : columns) {
      for (int row = 0; row < rows.size() && !filled.get(column); row++) {
        filled.set(column, !rows.column(column).isNull(row));
      }
    }
  }
}
