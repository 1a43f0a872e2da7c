package dev.segue.formats.parquet;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.vector.LongVector;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.EnumSet;
import java.util.Set;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** What a footer says of one column in one row group. Only signed integers are trusted. */
record ChunkStatistics(SchemaNode.Leaf leaf, RowGroup group) {
  private static final Set<LogicalMapping> IN_STORED_ORDER =
      EnumSet.of(
          LogicalMapping.AS_STORED,
          LogicalMapping.BOUNDED,
          LogicalMapping.DURATION,
          LogicalMapping.MILLIS,
          LogicalMapping.NANOS);

  /** The least and the greatest value, or null if only reading the column can tell. */
  @Nullable LongVector bounds() {
    Statistics statistics = statistics();
    if (statistics == null
        || (leaf.physical() != Type.INT32 && leaf.physical() != Type.INT64)
        || !IN_STORED_ORDER.contains(leaf.meaning())) {
      return null;
    }
    // The older fields are in signed order too. The accessors are not safe for threads, so the
    // buffers are read in place.
    Long least = number(statistics.isSetMin_value() ? statistics.min_value : statistics.min);
    Long greatest = number(statistics.isSetMax_value() ? statistics.max_value : statistics.max);
    if (least == null || greatest == null || least > greatest) {
      return null;
    }
    try {
      return (LongVector)
          leaf.interpret(new LongVector(leaf.type(), 2, new long[] {least, greatest}, null));
    } catch (SegueException outOfRange) {
      return null;
    }
  }

  boolean isAllNull() {
    Statistics statistics = statistics();
    return statistics != null
        && statistics.isSetNull_count()
        && statistics.getNull_count() == group.getNum_rows();
  }

  private @Nullable Statistics statistics() {
    ColumnChunk chunk = group.getColumns().get(leaf.column());
    return chunk.isSetMeta_data() ? chunk.getMeta_data().getStatistics() : null;
  }

  private @Nullable Long number(@Nullable ByteBuffer stored) {
    if (stored == null || stored.remaining() != leaf.width()) {
      return null;
    }
    ByteBuffer bytes = stored.duplicate().order(ByteOrder.LITTLE_ENDIAN);
    return leaf.width() == Long.BYTES ? bytes.getLong() : bytes.getInt();
  }
}
