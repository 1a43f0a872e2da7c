package dev.segue.execution.task;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class HeapGuardTest {
  private long nanos;
  private boolean isFull = true;
  private HeapGuard.Pauses pauses = new HeapGuard.Pauses(0, 0);
  private final HeapGuard guard = new HeapGuard(() -> nanos, () -> isFull ? pauses : null);

  @Test
  void endsARunThatOnlyCollectsGarbage() {
    alternate(100, 100, 100);
    assertThatThrownBy(() -> alternate(25, 10, 490)).isInstanceOf(OutOfMemoryError.class);
  }

  @Test
  void letsABusyCollectorBe() {
    assertThatCode(() -> alternate(1000, 100, 400)).doesNotThrowAnyException();
  }

  @Test
  void letsOneLongPauseOfALargeHeapPass() {
    assertThatCode(
            () -> {
              alternate(2, 100, 30_000);
              alternate(100, 1000, 50);
            })
        .doesNotThrowAnyException();
  }

  @Test
  void letsAHeapWithRoomBe() {
    isFull = false;
    assertThatCode(() -> alternate(1000, 10, 490)).doesNotThrowAnyException();
  }

  /** Works and pauses in turn, with a check after each pause. */
  private void alternate(int times, long workMillis, long pauseMillis) {
    for (int i = 0; i < times; i++) {
      nanos += TimeUnit.MILLISECONDS.toNanos(workMillis + pauseMillis);
      pauses =
          new HeapGuard.Pauses(
              pauses.count() + 1, pauses.nanos() + TimeUnit.MILLISECONDS.toNanos(pauseMillis));
      guard.check();
    }
  }
}
