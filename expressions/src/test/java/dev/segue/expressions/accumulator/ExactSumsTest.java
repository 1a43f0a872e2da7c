package dev.segue.expressions.accumulator;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ExactSumsTest {
  @Test
  void aSumIsTheNearestDoubleToTheTrueOne() {
    Random random = new Random(1);
    for (int trial = 0; trial < 3000; trial++) {
      ExactSums sums = new ExactSums();
      sums.grow(1);
      BigDecimal exact = BigDecimal.ZERO;
      for (int left = random.nextInt(12); left > 0; left--) {
        // Powers of two make ties likely.
        double value =
            Math.scalb(
                trial % 2 == 0 ? random.nextGaussian() : random.nextInt(3) - 1,
                53 * random.nextInt(3) - random.nextInt(3));
        sums.add(0, value);
        exact = exact.add(new BigDecimal(value));
      }
      assertThat(sums.rounded(0)).isEqualTo(Double.parseDouble(exact.toString()));
    }
  }
}
