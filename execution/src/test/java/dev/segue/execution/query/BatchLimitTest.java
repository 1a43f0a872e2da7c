package dev.segue.execution.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.spi.error.ThrottledException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class BatchLimitTest {
  private static final Duration AIM = Duration.ofSeconds(5);

  private final BatchLimit limit = new BatchLimit();

  @Test
  void shrinksToWhatGotThroughAndGrowsOnlyAfterQuickFullBatches() {
    limit.planned(1000);
    assertThat(limit.shrink(throttled(0.1))).isTrue();
    assertThat(limit.rows()).isEqualTo(100);

    run(100, AIM);
    run(3, Duration.ZERO);
    assertThat(limit.rows()).isEqualTo(100);
    run(100, Duration.ZERO);
    assertThat(limit.rows()).isEqualTo(125);
  }

  @Test
  void stopsShrinkingWhenASourceCannotPlanLess() {
    int attempts = 0;
    do {
      limit.planned(1000);
      attempts++;
    } while (limit.shrink(throttled(0.9)));

    assertThat(attempts).isEqualTo(10);
  }

  @Test
  void aBatchThatWasNotPlannedCannotShrink() {
    run(1000, AIM);
    assertThat(limit.shrink(throttled(0.1))).isFalse();
  }

  private void run(long rows, Duration time) {
    limit.planned(rows);
    limit.ran(time);
  }

  private static ThrottledException throttled(double share) {
    return new ThrottledException("throttled", share, AIM);
  }
}
