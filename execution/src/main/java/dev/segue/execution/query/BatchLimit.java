package dev.segue.execution.query;

import dev.segue.execution.sequence.ActiveSource;
import dev.segue.spi.error.ThrottledException;
import dev.segue.spi.source.Split;
import java.time.Duration;
import java.util.List;

/** Keeps batches small while a quota throttles them. It lasts for a run, across retries. */
final class BatchLimit {
  private static final long NONE = Long.MAX_VALUE;

  /** A quota allows bursts, so one quick batch says little. */
  private static final double GROWTH = 1.25;

  private long rows = NONE;
  private long plannedRows;
  private Duration aim = Duration.ZERO;

  /** The most rows that a source should plan. */
  long rows() {
    return rows;
  }

  /** Notes about how many rows the batch under way reads. */
  void planned(List<ActiveSource> sources) {
    planned(
        sources.stream()
            .flatMap(source -> source.splits().stream())
            .mapToLong(Split::estimatedRows)
            .sum());
  }

  void planned(long estimate) {
    plannedRows = estimate;
  }

  /** Lets the next batch be larger, if a full one was quick. */
  void ran(Duration time) {
    if (rows != NONE && plannedRows >= rows / 2 && time.compareTo(aim.dividedBy(2)) < 0) {
      rows = (long) Math.ceil(GROWTH * (double) rows);
    }
    plannedRows = 0;
  }

  /** Makes the next batch smaller than the one under way, and tells whether that is possible. */
  boolean shrink(ThrottledException throttled) {
    long before = Math.min(rows, plannedRows);
    long fitting = (long) (throttled.share() * (double) plannedRows);
    plannedRows = 0;
    if (before <= 1) {
      return false;
    }
    // A split may have seen only a small part of what got through.
    rows = Math.max(1, Math.min(before / 2, Math.max(fitting, before / 20)));
    aim = throttled.aim();
    return true;
  }
}
