package dev.segue.operators.deduplication;

import static dev.segue.operators.StepHarness.step;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class DeduplicationStepTest {
  private static final String COLUMNS = "ts timestamp, id int";

  @Test
  void theFirstRowOfAKeyPassesAndNullIsAKey() {
    step(new DeduplicationStep.ForEver(), COLUMNS, "id")
        .batch("1, 1", "2, null", "3, 1", "4, null")
        .expect("1 1", "2 null")
        .watermark(100)
        .batch("5, 1", "6, 2")
        .expect("6 2")
        .expectEntries(3);
  }

  @Test
  void aKeyWithTheEventTimeIsForgottenOnceItsRowsAreLate() {
    step(new DeduplicationStep.ForEver(), COLUMNS, "{}")
        .eventTime("ts", Duration.ZERO)
        .watermark(1)
        .batch("1, 1", "2, 1", "2, 1")
        .expect("1 1", "2 1")
        .expectEntries(1)
        .batch("1, 1", "2, 1")
        .expect()
        .expectRejects("late: 1 1");
  }

  @Test
  void withinTheWatermarkAKeyLivesForTheDelay() {
    step(new DeduplicationStep.WithinWatermark(), COLUMNS, "id")
        .eventTime("ts", Duration.ofSeconds(10))
        .watermark(10)
        .batch("1, 1", "null, 2")
        .expect("1 1")
        .expectRejects("noEventTime: null 2")
        .watermark(11)
        .batch("20, 1")
        .expect()
        .batch("21, 1")
        .expect("21 1");
  }

  @Test
  void withinTheWatermarkNeedsOne() {
    step(new DeduplicationStep.WithinWatermark(), COLUMNS, "id")
        .expectRefusal("it needs a `watermark`");
  }
}
