package dev.segue.cli.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.job.run.Progress;
import dev.segue.job.run.QueryStatus;
import dev.segue.job.run.SequenceStatus;
import dev.segue.spi.option.Node;
import dev.segue.spi.source.Backlog;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class QueryWatchTest {
  private static final QueryStatus IN_HISTORY =
      new QueryStatus(
          "id",
          "orders",
          0,
          null,
          null,
          false,
          0,
          0,
          0,
          0,
          0,
          Node.Entries.EMPTY,
          List.of(
              new SequenceStatus(
                  0,
                  List.of(
                      new SequenceStatus.Child("history", SequenceStatus.State.ACTIVE, 0),
                      new SequenceStatus.Child("live", SequenceStatus.State.WAITING, 0)))),
          List.of(),
          List.of(),
          List.of(),
          List.of(),
          true,
          null);

  private Instant now = Instant.EPOCH;
  private final QueryWatch watch = new QueryWatch(() -> now);

  @Test
  void timeLeftFollowsTheBacklogAndCountsDownBetweenBatches() {
    batch(1000, new Backlog(900, 100, "bytes", false));
    assertThat(watch.outlook(IN_HISTORY).timeLeft()).isNull();

    batch(1000, new Backlog(800, 200, "bytes", false));
    now = now.plusSeconds(1);

    assertThat(watch.outlook(IN_HISTORY))
        .extracting(ChildProgress::fraction, ChildProgress::timeLeft, ChildProgress::rowsPerSecond)
        .containsExactly(0.2, Duration.ofSeconds(15), 500.0);
  }

  @Test
  void theRateFallsToZeroWhenBatchesStop() {
    batch(1000, new Backlog(0, 100, "bytes", false));
    now = now.plusSeconds(60);

    assertThat(watch.outlook(IN_HISTORY).rowsPerSecond()).isZero();
  }

  private void batch(long rows, Backlog left) {
    now = now.plusSeconds(2);
    watch.progressed(
        new Progress(
            "id",
            "run",
            "orders",
            now,
            0,
            2000,
            rows,
            0,
            0,
            Map.of(),
            Map.of(),
            List.of(),
            List.of(new Progress.SourceProgress("history", null, null, rows, 0, 0, left)),
            new Progress.SinkProgress("out", rows, Map.of()),
            Map.of(),
            IN_HISTORY.sequences(),
            Node.Entries.EMPTY,
            0,
            0,
            0,
            null,
            List.of()));
  }
}
