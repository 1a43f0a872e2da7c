package dev.segue.operators.join;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.KeyTable;
import dev.segue.spi.expression.Kernel;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.NullVector;
import dev.segue.spi.vector.StructBuilder;
import dev.segue.spi.vector.ValueCodec;
import dev.segue.spi.vector.Vector;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** A static table, indexed by its keys. Its row 0 is all nulls, and stands for no match. */
final class JoinTable {
  static final int NONE = 0;

  private final KeyTable index = new KeyTable(1024);
  private final Batch rows;
  private final long[] bytes;

  /** By key, its first row; and by row, the next with the same key. */
  private final int[] first;

  private final int[] next;

  /** Writes the keys of one side's rows. One thread may use it. */
  static final class KeyEncoder {
    private final List<JoinCondition.Key> keys;
    private final List<Kernel> kernels;
    private final ByteWriter encoded = new ByteWriter(64);
    private Vector[] values = {};

    KeyEncoder(List<JoinCondition.Key> keys, Side side, ExpressionCompiler compiler) {
      this.keys = keys;
      kernels = keys.stream().map(key -> compiler.compile(key.comparable(side))).toList();
    }

    private void start(Batch batch) {
      values = kernels.stream().map(kernel -> kernel.evaluate(batch)).toArray(Vector[]::new);
    }

    /** Writes a row's key, unless it can match nothing. */
    private boolean encode(int row) {
      encoded.resize(0);
      for (int part = 0; part < values.length; part++) {
        if (values[part].isNull(row) && !keys.get(part).matchesNull()) {
          return false;
        }
        ValueCodec.writeKey(values[part], row, encoded);
      }
      return true;
    }
  }

  /** Indexes a table. Stand-ins take the place of the columns that are not kept. */
  JoinTable(StructType schema, List<Batch> table, KeyEncoder keys, BitSet kept) {
    int[] columns = kept.stream().toArray();
    StructBuilder builder =
        new StructBuilder(
            new StructType(kept.stream().mapToObj(schema.fields()::get).toList()), Batch.ROWS);
    builder.appendNull();
    IntStream.Builder keyIds = IntStream.builder().add(-1);
    for (Batch batch : table) {
      keys.start(batch);
      for (int row = 0; row < batch.size(); row++) {
        if (keys.encode(row)) {
          keyIds.add(index.add(keys.encoded));
          for (int i = 0; i < columns.length; i++) {
            builder.field(i).appendFrom(batch.column(columns[i]), row);
          }
          builder.endRow();
        }
      }
    }
    Batch built = builder.buildBatch();
    List<Vector> all =
        new ArrayList<>(Collections.nCopies(schema.size(), new NullVector(built.size())));
    for (int i = 0; i < columns.length; i++) {
      all.set(columns[i], built.column(i));
    }
    rows = built.withColumns(all);
    bytes = Pairs.bytesOfRows(rows);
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

  long bytesOf(int row) {
    return bytes[row];
  }

  /** For each row of the stream, the first row with its key. */
  int[] firstMatches(Batch stream, KeyEncoder keys) {
    keys.start(stream);
    int[] matches = new int[stream.size()];
    for (int row = 0; row < matches.length; row++) {
      int id = keys.encode(row) ? index.find(keys.encoded) : -1;
      matches[row] = id < 0 ? NONE : first[id];
    }
    return matches;
  }

  int nextMatch(int row) {
    return next[row];
  }
}
