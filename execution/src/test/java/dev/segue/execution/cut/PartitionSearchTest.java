package dev.segue.execution.cut;

import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.spi.source.Follower.Extent;
import dev.segue.spi.source.Follower.Range;
import dev.segue.spi.source.HistoryEnd;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.LongPredicate;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Partitions too long for a broker. A record's key is also its time. */
class PartitionSearchTest {
  private static final long LENGTH = 1_000_000_000;
  private static final int RESOLUTION = 1024;

  private long offsetsRead;
  private int rounds;

  @Test
  void findsTheEndAmongABillionRecordsFromAFewSamples() {
    Random random = new Random(1);
    for (int draw = 0; draw < 50; draw++) {
      long archived = 1L << random.nextInt(30);
      long end = archived - random.nextLong(archived);
      PartitionSearch search = search(offset -> offset, offset -> true, key -> key < end);

      assertThat(search.result(0).offset()).isEqualTo(end);
      assertThat(search.repeats()).isEmpty();
      assertThat(offsetsRead).as("for an end at %d", end).isLessThan(500_000);
      assertThat(rounds).isLessThanOrEqualTo(6);
    }
  }

  @Test
  void aRunThatWasSentAgainDoesNotHideTheRecordsBeforeIt() {
    Random random = new Random(2);
    for (int draw = 0; draw < 200; draw++) {
      long end = 1 + random.nextLong(LENGTH / 4);
      long lacking = 1 + random.nextInt(20);
      long again = Math.min(end, 1 + random.nextLong(1L << random.nextInt(28)));
      LongUnaryOperator keys =
          offset -> offset < end + lacking ? offset : keyAfter(offset, end, lacking, again);
      PartitionSearch search = search(keys, offset -> true, key -> key < end);

      assertThat(search.result(0).offset())
          .as("%d lacking, then %d again", lacking, again)
          .isEqualTo(end);
      assertThat(search.repeats()).isNotEmpty();
    }
  }

  @Test
  void recordsThatStepsDropAreNoEvidence() {
    PartitionSearch search =
        search(offset -> offset, offset -> offset % 1009 == 0, key -> key < 1009 * 700_001L);

    assertThat(search.result(0).offset()).isEqualTo(1009 * 700_001L);
  }

  @Test
  void aHoleOfAThousandthIsSeen() {
    PartitionSearch search =
        search(
            offset -> offset,
            offset -> true,
            key -> key < 100_000_000 && (key < 31_000_017 || key >= 31_100_017));

    assertThat(search.result(0).offset()).isEqualTo(31_000_017);
    assertThat(search.repeats()).isNotEmpty();
  }

  @Test
  void aProbeThatFallsIntoAHoleDoesNotHideWhatFollowsIt() {
    long hole = LENGTH / 2;
    PartitionSearch search =
        search(
            offset -> offset,
            offset -> true,
            key -> key < hole - 10 || (key > hole + 1000 && key < hole + LENGTH / 100));

    assertThat(search.result(0).offset()).isEqualTo(hole - 10);
    assertThat(search.repeats()).isNotEmpty();
  }

  @Test
  void aRecordFarBehindItsNeighboursHoldsTheWatermarkUntilItIsRead() {
    PartitionSearch search =
        search(offset -> offset == 1020 ? -5 : offset, o -> true, key -> key >= 0 && key < 1000);

    assertThat(search.result(10).floors())
        .containsExactly(new HistoryEnd.Floor(1001, -5), new HistoryEnd.Floor(1021, -5));
  }

  private static long keyAfter(long offset, long end, long lacking, long again) {
    long beyond = offset - end - lacking;
    return beyond < again ? end - again + beyond : offset - again;
  }

  private PartitionSearch search(
      LongUnaryOperator keyAt, LongPredicate hasRow, LongPredicate isArchived) {
    PartitionSearch search =
        new PartitionSearch(new Extent("p", "id", 0, LENGTH, LENGTH), RESOLUTION);
    offsetsRead = 0;
    rounds = 0;
    for (List<Range> ranges = search.next(); !ranges.isEmpty(); ranges = search.next()) {
      long[] offsets =
          ranges.stream()
              .flatMapToLong(range -> LongStream.range(range.from(), range.to()))
              .filter(hasRow)
              .toArray();
      long[] keys = LongStream.of(offsets).map(keyAt).toArray();
      search.add(
          ranges,
          new PartitionSample(offsets, keys, keys, Map.of(), new BitSet(), new long[0]),
          isArchived);
      offsetsRead += ranges.stream().mapToLong(Range::length).sum();
      rounds++;
    }
    return search;
  }
}
