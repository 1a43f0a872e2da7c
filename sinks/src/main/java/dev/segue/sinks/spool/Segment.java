package dev.segue.sinks.spool;

import dev.segue.spi.type.StructType;
import java.io.Serializable;
import java.util.Comparator;

/**
 * Where a spool file keeps one batch of one partition's rows.
 *
 * @param file the file's path. Paths sort in the order of their rows
 */
record Segment(String partition, StructType schema, String file, long offset, int length)
    implements Serializable {
  /** The order in which rows are merged: by partition, and then as they came. */
  static final Comparator<Segment> MERGE_ORDER =
      Comparator.comparing(Segment::partition)
          .thenComparing(Segment::file)
          .thenComparingLong(Segment::offset);
}
