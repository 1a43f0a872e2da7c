package dev.segue.sinks.spool;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The segments that one task merges: a range in {@link Segment#MERGE_ORDER}.
 *
 * @param files the spool files that have some of them
 * @param after null to start at the first
 * @param last null to go on to the end
 */
record Share(List<String> files, @Nullable Segment after, @Nullable Segment last)
    implements Serializable {
  static Share all(List<String> files) {
    return new Share(files, null, null);
  }

  boolean contains(Segment segment) {
    return (after == null || Segment.MERGE_ORDER.compare(segment, after) > 0)
        && (last == null || Segment.MERGE_ORDER.compare(segment, last) <= 0);
  }

  /** What follows one of its segments. */
  Share following(Segment segment) {
    return new Share(files, segment, last);
  }
}
