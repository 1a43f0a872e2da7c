package dev.segue.operators.changes;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BatchCodec;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.RowKinds;
import dev.segue.spi.vector.Unchanged;
import dev.segue.spi.vector.ValueCodec;
import dev.segue.spi.vector.VectorBuilder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PatchesTest {
  private static final StructType SCHEMA = TypeParser.parseSchema("id bigint, a string, b string");

  /**
   * A sink that looks unchanged values up as they were before the batch must end with the source's
   * table.
   */
  @Test
  void eachKeysLastChangeNamesWhereTheSinkHasItsValues() throws IOException {
    Random random = new Random(1);
    Map<Long, List<Object>> source = new HashMap<>();
    Map<Long, List<Object>> sink = new HashMap<>();
    for (int microBatch = 0; microBatch < 300; microBatch++) {
      Patches patches = new Patches(SCHEMA, Set.of(1, 2));
      LastChanges last = new LastChanges();
      for (int left = random.nextInt(4); left > 0; left--) {
        Batch rows = BatchCodec.decode(BatchCodec.encode(changes(source, random)));
        BytesVector keys = Columns.encodeKeys(rows, List.of(0));
        last.add(patches.resolve(rows, keys), keys);
      }
      Map<Long, List<Object>> before = Map.copyOf(sink);
      last.drain(rows -> apply(rows, before, sink));
      assertThat(sink).isEqualTo(source);
    }
  }

  private static Batch changes(Map<Long, List<Object>> table, Random random) {
    List<List<Object>> rows = new ArrayList<>();
    RowKinds.Builder kinds = new RowKinds.Builder();
    for (int left = random.nextInt(6); left > 0; left--) {
      long id = random.nextInt(8);
      long other = random.nextInt(8);
      List<Object> old = table.remove(id);
      if (old != null && random.nextInt(4) == 0) {
        rows.add(Arrays.asList(id, null, null));
        kinds.delete();
        continue;
      }
      boolean moves = old != null && !table.containsKey(other);
      if (moves) {
        rows.add(Arrays.asList(id, null, null));
        kinds.move();
      }
      List<Object> whole =
          Arrays.asList(moves ? other : id, "a" + random.nextInt(), "b" + random.nextInt());
      List<Object> given = new ArrayList<>(whole);
      BitSet unchanged =
          old == null ? new BitSet() : BitSet.valueOf(new long[] {2L * random.nextInt(4)});
      for (int column : unchanged.stream().toArray()) {
        whole.set(column, requireNonNull(old).get(column));
        given.set(column, null);
      }
      table.put((Long) whole.get(0), whole);
      rows.add(given);
      byte[] former =
          Columns.encodeKeys(Batch.of(SCHEMA, List.of(List.of(id, "", ""))), List.of(0))
              .copyBytes(0);
      kinds.put(unchanged.isEmpty() ? null : new Unchanged(unchanged, moves ? former : null));
    }
    return Batch.of(SCHEMA, rows).withKinds(kinds.build());
  }

  private static void apply(
      Batch rows, Map<Long, List<Object>> before, Map<Long, List<Object>> sink) {
    for (int row = 0; row < rows.size(); row++) {
      List<Object> values = rows.row(row);
      Long id = (Long) values.get(0);
      Unchanged unchanged = rows.kinds() == null ? null : rows.kinds().unchanged(row);
      for (int column = 1; unchanged != null && column < values.size(); column++) {
        if (unchanged.has(column)) {
          values.set(
              column,
              before
                  .get(unchanged.formerKey() == null ? id : idOf(unchanged.formerKey()))
                  .get(column));
        }
      }
      if (rows.isDelete(row)) {
        sink.remove(id);
      } else {
        sink.put(id, values);
      }
    }
  }

  private static Long idOf(byte[] key) {
    VectorBuilder id = VectorBuilder.of(Primitive.BIGINT, 1);
    ValueCodec.read(new ByteReader(key), id);
    return (Long) id.build().value(0);
  }
}
