package dev.segue.spi.source;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a history ends in the partitions of a {@link Follower}. The checkpoint keeps it until the
 * follower has read past it.
 *
 * @param history the last child that was searched; null if its end has moved since
 * @param historySize the {@link Replayable#size} of that child then
 * @param fingerprint changes with whatever else the result depends on
 * @param matchBy the columns that were compared
 * @param verified whether any record was found in the history
 * @param repeats how many records after the end were seen to be in the history
 * @param skipsOverlap whether rows before the end are left out, since windows would count them
 *     twice
 */
public record HistoryEnd(
    @Nullable String history,
    long historySize,
    String fingerprint,
    Follower.Start start,
    List<String> matchBy,
    boolean verified,
    long repeats,
    boolean skipsOverlap,
    List<Partition> partitions) {

  /**
   * The end in one partition.
   *
   * @param offset that of the first record which the history lacks
   * @param overlaps whether the history was seen to have a record before it
   * @param floors the event times that the watermark must stay below
   */
  public record Partition(
      String name, String id, long offset, boolean overlaps, List<Floor> floors) {
    /** Whether it no longer matters to a reader whose next offset is this. */
    public boolean isPassedAt(long next) {
      return next >= offset && floors.stream().allMatch(floor -> next >= floor.until());
    }

    /** This with only the floors that still hold for such a reader. */
    public Partition remainingAt(long next) {
      return new Partition(
          name, id, offset, overlaps, floors.stream().filter(f -> next < f.until()).toList());
    }
  }

  /** A record below an offset has this event time. */
  public record Floor(long until, long micros) {}

  /** This as no more than a place for another search to go on from. */
  public HistoryEnd outdated() {
    return new HistoryEnd(
        null, 0, fingerprint, start, matchBy, verified, repeats, skipsOverlap, partitions);
  }

  public HistoryEnd with(List<Partition> others) {
    return new HistoryEnd(
        history, historySize, fingerprint, start, matchBy, verified, repeats, skipsOverlap, others);
  }
}
