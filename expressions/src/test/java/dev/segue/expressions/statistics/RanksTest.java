package dev.segue.expressions.statistics;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Going through these keys for each rank would take hundreds of billions of steps. */
class RanksTest {
  private static final int KEYS = 300_000;

  @Test
  void aSelectionReusesItsWork() {
    long[] counts = new long[KEYS];
    Arrays.fill(counts, 2);
    Quickselect selection =
        new Quickselect(LongStream.range(0, KEYS).map(i -> KEYS - i).toArray(), counts);
    assertThat(
            LongStream.rangeClosed(1, 2L * KEYS)
                .filter(rank -> selection.withRank(rank) != (rank + 1) / 2))
        .isEmpty();
  }

  @Test
  void aRankedSketchAgreesWithAPlainOne() {
    QuantileSketch plain = new QuantileSketch(20);
    QuantileSketch ranked = new QuantileSketch(20);
    for (long i = 0; i < 3000; i++) {
      plain.add(i * 7919 % 1009);
      ranked.add(i * 7919 % 1009);
      ranked.keepRanked();
      for (double fraction : new double[] {0, 0.001, 0.5, 0.99, 1}) {
        assertThat(ranked.quantile(fraction)).isEqualTo(plain.quantile(fraction));
      }
    }
  }

  @Test
  void aTreeStaysBalancedAndSkipsWhatWasTakenBack() {
    RankTree tree = new RankTree();
    LongStream.rangeClosed(1, KEYS).forEach(key -> tree.add(key, 2));
    LongStream.rangeClosed(1, KEYS / 2).forEach(half -> tree.add(2 * half - 1, -2));
    assertThat(tree.total()).isEqualTo(KEYS);
    assertThat(
            LongStream.rangeClosed(1, KEYS).filter(rank -> tree.withRank(rank) != rank + rank % 2))
        .isEmpty();
  }
}
