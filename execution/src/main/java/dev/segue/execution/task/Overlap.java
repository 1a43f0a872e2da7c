package dev.segue.execution.task;

import dev.segue.spi.source.HistoryEnd;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Origin;
import java.io.Serializable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * The records that are both in a history and in the sources after it, which have yet to read them.
 *
 * @param ends by {@link EventTimes#laneKey}, the offset at which a partition's overlap ends
 * @param skipping the sources whose overlap stays out of the query
 */
public record Overlap(Map<String, Long> ends, Set<String> skipping) implements Serializable {
  public static final Overlap NONE = new Overlap(Map.of(), Set.of());

  /** The overlap of some sources, by name. */
  public static Overlap of(Map<String, HistoryEnd> sources) {
    Map<String, Long> ends = new HashMap<>();
    Set<String> skipping = new HashSet<>();
    sources.forEach(
        (source, end) -> {
          for (HistoryEnd.Partition partition : end.partitions()) {
            if (partition.overlaps()) {
              ends.put(EventTimes.laneKey(source, partition.name()), partition.offset());
            }
          }
          if (end.skipsOverlap()) {
            skipping.add(source);
          }
        });
    return new Overlap(ends, skipping);
  }

  /** Some rows, less those that the history has. */
  public Batch removeFrom(Batch rows) {
    Origin origin = rows.origin();
    if (ends.isEmpty() || origin == null || origin.positions() == null) {
      return rows;
    }
    Long end = ends.get(EventTimes.laneKey(origin.source(), origin.lane()));
    if (end == null) {
      return rows;
    }
    long[] offsets = origin.positions();
    int[] kept = new int[rows.size()];
    int count = 0;
    for (int row = 0; row < rows.size(); row++) {
      if (offsets[row] >= end) {
        kept[count++] = row;
      }
    }
    return count == rows.size() ? rows : rows.select(kept, count);
  }
}
