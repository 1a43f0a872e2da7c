package dev.segue.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ExactDoublesTest {
  @Test
  void everyDoubleThatIsPrintedInFullIsExact() {
    Random random = new Random(5);
    for (int i = 0; i < 20_000; i++) {
      double value = random.nextGaussian() * Math.pow(10, random.nextInt(-8, 20));
      byte[] printed = Double.toString(value).getBytes(UTF_8);
      byte[] rounded =
          new BigDecimal(value)
              .round(new MathContext(17, RoundingMode.HALF_EVEN))
              .toString()
              .getBytes(UTF_8);

      assertThat(ExactDoubles.holds(printed, 0, printed.length)).isTrue();
      assertThat(ExactDoubles.holds(rounded, 0, rounded.length)).as("%s", value).isTrue();
    }
  }
}
