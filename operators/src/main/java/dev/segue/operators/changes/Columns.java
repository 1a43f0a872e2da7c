package dev.segue.operators.changes;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.state.StateLayout;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.ValueCodec;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works on some of a stream's columns. */
final class Columns {
  private Columns() {}

  /** Columns in order of name, so that stored values do not depend on the order in a stream. */
  static List<Integer> byName(StructType schema, Stream<Integer> columns) {
    return columns
        .sorted(Comparator.comparing(schema::name, String.CASE_INSENSITIVE_ORDER))
        .toList();
  }

  /** Names the columns whose values a step stores. */
  static StateLayout layout(StructType schema, List<Integer> key, List<Integer> values) {
    return new StateLayout(
        ("keys " + schema.select(key).names() + " with " + schema.select(values).names())
            .toLowerCase(Locale.ROOT));
  }

  static BytesVector encodeKeys(Batch rows, List<Integer> key) {
    return ValueCodec.keysOf(key.stream().map(rows::column).toList(), rows.size());
  }

  /** Whether a stored value has just these bytes. */
  static boolean holds(@Nullable ByteReader stored, ByteWriter value) {
    return stored != null
        && Arrays.equals(
            stored.array(),
            stored.position(),
            stored.position() + stored.remaining(),
            value.array(),
            0,
            value.size());
  }
}
