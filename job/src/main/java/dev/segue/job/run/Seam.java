package dev.segue.job.run;

import dev.segue.spi.option.Node;
import dev.segue.spi.source.Follower;
import dev.segue.spi.source.PartitionStart;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The report on a move from one child to the next.
 *
 * @param batchId the last batch before the move, or -1
 * @param rows how many were read from the drained child
 * @param lateFiles files that arrived after the drained child's end was fixed
 * @param duplicatesSince rows dropped as duplicates from the seam until the final child first
 *     caught up; null until then
 * @param lateSince likewise, rows dropped as late
 * @param search null if the next child was not searched for the history's end
 */
public record Seam(
    String from,
    String to,
    long batchId,
    Instant time,
    long rows,
    Node.Entries exports,
    List<PartitionStart> starts,
    @Nullable Instant watermark,
    long lateFiles,
    @Nullable Long duplicatesSince,
    @Nullable Long lateSince,
    @Nullable Search search) {

  /**
   * What the search for the history's end found.
   *
   * @param matchBy the columns that were compared; none if the two could not be
   * @param verified whether any of the next child's records is in the history
   * @param repeats how many records after the history's end it was seen to have too
   * @param overlap the rows before the history's end that have been read since the seam
   */
  public record Search(
      Follower.Start start, List<String> matchBy, boolean verified, long repeats, long overlap) {}

  /** This report, once the next child has opened. */
  public Seam opened(List<PartitionStart> partitions, @Nullable Search found) {
    return new Seam(
        from,
        to,
        batchId,
        time,
        rows,
        exports,
        partitions,
        watermark,
        lateFiles,
        null,
        null,
        found);
  }

  /** This report, after more rows that the history has too. */
  public Seam plusOverlap(long more) {
    Search counted =
        search == null
            ? null
            : new Search(
                search.start,
                search.matchBy,
                search.verified,
                search.repeats,
                search.overlap + more);
    return new Seam(
        from,
        to,
        batchId,
        time,
        rows,
        exports,
        starts,
        watermark,
        lateFiles,
        duplicatesSince,
        lateSince,
        counted);
  }

  /** This report, once the final child has caught up. */
  public Seam caughtUp(long duplicates, long late) {
    return new Seam(
        from,
        to,
        batchId,
        time,
        rows,
        exports,
        starts,
        watermark,
        lateFiles,
        duplicates,
        late,
        search);
  }
}
