package dev.segue.execution.cut;

import static dev.segue.execution.cut.PartitionSample.NO_TIME;

import dev.segue.spi.source.Follower.Extent;
import dev.segue.spi.source.Follower.Range;
import dev.segue.spi.source.HistoryEnd;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;

/**
 * Decides what to read of one partition, round by round, until its first lacking record is known.
 *
 * <p>A record that the history lacks is proof, but one that it has may have been sent twice, with
 * lacking ones before it. So the search reads all that lies just before the first lacking record
 * seen, and leaves no gap further back that is longer than half its distance. A run of records that
 * was sent again then either falls in what is read, or shows as a step back in event time, and such
 * a gap is read too.
 */
final class PartitionSearch {
  /** The offsets in one probe. */
  static final int PROBE = 32;

  /** A probe fetches a producer's whole batch, so there are few until the end is roughly known. */
  private static final int COARSE_PROBES = 16;

  private static final int MOST_PROBES_PER_GAP = 64;

  /** Probes closer than this cost more than reading all between them. */
  private static final int LEAST_SPACING = 256;

  /** So many offsets are simply read. */
  private static final int FEW_OFFSETS = MOST_PROBES_PER_GAP * LEAST_SPACING;

  private final Extent extent;
  private final int resolution;
  private final NavigableMap<Long, SampledRange> sampled = new TreeMap<>();
  private final NavigableSet<Long> malformed = new TreeSet<>();
  private long lacking;
  private boolean hasLookedAhead;

  /**
   * Starts a search.
   *
   * @param resolution into how many parts probes must cut the overlap, so that holes are seen
   */
  PartitionSearch(Extent extent, int resolution) {
    this.extent = extent;
    this.resolution = resolution;
    lacking = extent.end();
  }

  Extent extent() {
    return extent;
  }

  /** The ranges to read next, in order; none once the search has ended. */
  List<Range> next() {
    List<Range> ranges = new ArrayList<>();
    if (sampled.isEmpty()) {
      probeCoarsely(new Range(extent.first(), extent.end()), FEW_OFFSETS, ranges);
      if (extent.pendingEnd() > extent.end()) {
        ranges.add(
            new Range(extent.end(), Math.min(extent.pendingEnd(), extent.end() + FEW_OFFSETS)));
      }
      return ranges;
    }
    if (!malformed.isEmpty() && sampled.values().stream().allMatch(s -> s.offsets().length == 0)) {
      // No record could be read. The first batch reports why.
      return ranges;
    }
    long trusted = foundBefore(lacking, PROBE);
    SampledRange previous = null;
    long from = extent.first();
    for (SampledRange read : sampled.headMap(lacking, true).values()) {
      Range gap = new Range(from, Math.min(lacking, read.range().from()));
      boolean replayed = previous != null && gap.length() > 0 && previous.stepsBackTo(read);
      long distance = replayed ? 0 : Math.max(0, trusted - gap.to());
      cover(gap, Math.min(distance / 2, holeSpacing()), ranges);
      previous = read.offsets().length > 0 ? read : previous;
      from = read.range().to();
    }
    cover(new Range(from, lacking), 0, ranges);
    if (!hasLookedAhead && lacking < extent.end()) {
      // Probe after the first lacking record too, since it may lie in a hole in the history.
      Long following = sampled.higherKey(lacking);
      probeCoarsely(
          new Range(from, following == null ? extent.end() : following),
          COARSE_PROBES * LEAST_SPACING,
          ranges);
    }
    hasLookedAhead = true;
    return ranges;
  }

  /** Takes in what some ranges gave, and which of the keys the history has. */
  void add(List<Range> ranges, PartitionSample sample, LongPredicate isInHistory) {
    for (Range range : ranges) {
      int from = SampledRange.rowsBefore(sample.offsets(), range.from());
      int to = SampledRange.rowsBefore(sample.offsets(), range.to());
      BitSet found = new BitSet();
      // A record after an open transaction may still be aborted, so use only its time.
      for (int row = from; row < to && range.from() < extent.end(); row++) {
        if (isInHistory.test(sample.keys()[row])) {
          found.set(row - from);
        } else {
          lacking = Math.min(lacking, sample.offsets()[row]);
        }
      }
      sampled.put(
          range.from(),
          new SampledRange(
              range,
              Arrays.copyOfRange(sample.offsets(), from, to),
              Arrays.copyOfRange(sample.times(), from, to),
              found));
    }
    Arrays.stream(sample.malformed()).forEach(malformed::add);
  }

  /** The offsets of the records after the first lacking one that the history was seen to have. */
  long[] repeats() {
    LongStream.Builder offsets = LongStream.builder();
    for (SampledRange read : sampled.values()) {
      BitSet found = read.found();
      int first = read.rowsBefore(lacking + 1);
      for (int row = found.nextSetBit(first); row >= 0; row = found.nextSetBit(row + 1)) {
        offsets.add(read.offsets()[row]);
      }
    }
    return offsets.build().distinct().toArray();
  }

  /** The result, for a watermark of some delay. */
  HistoryEnd.Partition result(long delayMicros) {
    long lastFound = foundBefore(lacking, 1);
    // End no later than the first malformed record after the last archived one, so that the query
    // reports it.
    Long unread = malformed.higher(lastFound);
    long offset = unread == null ? lacking : Math.min(lacking, unread);
    return new HistoryEnd.Partition(
        extent.name(), extent.id(), offset, lastFound >= extent.first(), floors(delayMicros));
  }

  /** Adds probes that leave no more than some offsets of a gap between them, or the whole gap. */
  private void cover(Range gap, long longest, List<Range> into) {
    if (gap.length() <= longest) {
      return;
    }
    long parts = Math.min(MOST_PROBES_PER_GAP, (gap.length() - 1) / Math.max(1, longest) + 1);
    if (Math.min(gap.length() / parts, holeSpacing()) < LEAST_SPACING) {
      into.add(gap);
    } else {
      probe(gap, parts, into);
    }
  }

  private void probeCoarsely(Range gap, long mostReadWhole, List<Range> into) {
    if (gap.length() > mostReadWhole) {
      probe(gap, COARSE_PROBES, into);
    } else if (gap.length() > 0) {
      into.add(gap);
    }
  }

  /** A gap follows what has been read, unless it starts the partition. */
  private void probe(Range gap, long parts, List<Range> into) {
    for (long part = gap.from() == extent.first() ? 0 : 1; part < parts; part++) {
      long from = gap.from() + part * (gap.length() / parts);
      into.add(new Range(from, from + PROBE));
    }
  }

  /** The longest gap that may be left anywhere in the overlap. */
  private long holeSpacing() {
    return (lacking - extent.first()) / resolution;
  }

  /** Goes back from an offset over some rows that the history has. Before the first, if too few. */
  private long foundBefore(long offset, int count) {
    int left = count;
    for (SampledRange read : sampled.headMap(offset, false).descendingMap().values()) {
      int rows = read.rowsBefore(offset);
      if (rows >= left) {
        return read.offsets()[rows - left];
      }
      left -= rows;
    }
    return extent.first() - 1;
  }

  /**
   * The least time of all holds until the first lacking record is read. From then on the
   * partition's own progress holds the watermark, so only rows that trail it by more than the delay
   * need a floor, and those that cannot be read yet.
   */
  private List<HistoryEnd.Floor> floors(long delayMicros) {
    List<HistoryEnd.Floor> floors = new ArrayList<>();
    long leastOfAll = Long.MAX_VALUE;
    long greatest = NO_TIME;
    for (SampledRange read : sampled.values()) {
      boolean pending = read.range().from() >= extent.end();
      long least = Long.MAX_VALUE;
      long until = -1;
      for (int row = read.rowsBefore(lacking); row < read.offsets().length; row++) {
        long time = read.times()[row];
        if (time != NO_TIME) {
          if (pending || time + delayMicros <= greatest) {
            least = Math.min(least, time);
            until = read.offsets()[row] + 1;
          }
          leastOfAll = Math.min(leastOfAll, time);
          greatest = Math.max(greatest, time);
        }
      }
      if (until >= 0) {
        floors.add(new HistoryEnd.Floor(until, least));
      }
    }
    if (greatest != NO_TIME) {
      floors.add(0, new HistoryEnd.Floor(lacking + 1, leastOfAll));
    }
    return floors;
  }
}
